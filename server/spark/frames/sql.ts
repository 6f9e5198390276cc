import { exact, likeliest, sum } from "../../../shared/engine/count";
import type { FrameAction } from "../../../shared/engine/frames/actions";
import type { Column } from "../../../shared/engine/frames/analyser/column";
import { analysed } from "../../../shared/engine/frames/analyser/resolve";
import { behaves } from "../../../shared/engine/frames/conf/settings";
import { createFrame } from "../../../shared/engine/frames/frame";
import { restAttribute } from "../../../shared/engine/frames/logical/expression";
import { leaf, plan, type Plan } from "../../../shared/engine/frames/logical/plan";
import { withSomeRefreshed } from "../../../shared/engine/frames/queries/uncaching";
import { ANY_SIZE } from "../../../shared/engine/frames/scans/relation";
import { attempt, type Maybe, need, type Reason, unknown } from "../../../shared/engine/reason";
import { orUnknown } from "../../machine/expecting";
import type { Invocation } from "../../machine/runtime";
import { textsOf } from "../../machine/text";
import { isUnknown, type Value } from "../../machine/value";
import { textOf } from "../arguments";
import { execute } from "../sql/execute";
import type { SqlWrite } from "../sql/inserts";
import { formatOfName, inputsOf, planOfTable } from "../sql/lookup";
import { partsOfName } from "../sql/names";
import type { TableOptions } from "../sql/session";
import { callOf, stateOf } from "../state";
import { cache } from "./caching";
import { operandOf } from "./column";
import { declaredTablePlan } from "./logged-reads";
import { frameOf, FrameValue } from "./frame-value";
import { reportAction } from "./running";
import type { SessionValue } from "./session";
import { sqlSessionOf } from "./sql-session";
import { withGaps, asParsed } from "./sql-text";
import { runTableCommand } from "./table-commands";
import { relistViews } from "./table-folders";
import { runWrite, TABLE_DECIDES } from "./writes";

const COMMAND_RESULT: Reason = {
  text: "A command's result has as many rows as it has to report",
  label: "a command",
};

/** `spark.table`. `options` are those of a reader. */
export function tableFrame(
  session: SessionValue,
  name: Value,
  call: Invocation,
  options?: TableOptions,
): FrameValue {
  const parts = attempt(() => partsOfName(need(textOf(name))));
  const make = (): FrameValue => frameOf(session, planOfName(session, parts, call, options), [], call);
  return make().remadeBy(make);
}

export function planOfName(
  session: SessionValue,
  name: Maybe<readonly string[]>,
  call: Invocation,
  options?: TableOptions,
): Plan {
  return analysed(() => {
    const sql = sqlSessionOf(session, call);
    const declared = stateOf(call.runtime).host.declaredInput(call.site);
    const stated =
      declared &&
      declaredTablePlan(session, call, name.kind === "known" ? formatOfName(name.value, sql) : undefined);
    return (
      stated ??
      plan({ kind: "alias", name: need(name).at(-1) ?? "", child: planOfTable(need(name), sql, options) })
    );
  });
}

const ONE_PLAN: Reason = {
  text: "The INSERTs of this statement are planned together, and may share stages",
  label: "several inserts",
};

function runWrites(session: SessionValue, writes: readonly SqlWrite[], call: Invocation): void {
  const { setting } = session;
  const isOnePlan = !behaves(setting, "commandsRunEagerly") || behaves(setting, "insertsRunAsOnePlan");
  let earlier: Pick<FrameAction, "tasks" | "outputFiles"> | undefined = {
    tasks: exact(0),
    outputFiles: exact(0),
  };
  for (const [index, write] of writes.entries()) {
    const isLast = index === writes.length - 1;
    const { tasks: own = unknown(TABLE_DECIDES), outputFiles = unknown(TABLE_DECIDES) } = earlier ?? {};
    // A last job of the one plan has a task for each insert.
    const tasks =
      isOnePlan && isLast ? likeliest([sum([own, exact(writes.length)]), exact(0)], ONE_PLAN) : own;
    const stages = [{ source: "the statement", purpose: "other inserts", tasks }];
    if (index > 0) stateOf(call.runtime).noteReadJobs({ origin: call.origin(), stages });
    const part = { earlierFiles: outputFiles, isLast };
    earlier = runWrite(frameOf(session, write.plan, [], call), { ...write, part }, call);
  }
}

/** `args` are the values of its parameters, in a map or an array. */
export function runSql(session: SessionValue, written: Value, call: Invocation, args?: Value): Value {
  const { runtime } = call;
  if (isUnknown(written)) {
    const ways = textsOf(written)?.map((each) => () => runSql(session, each, call, args));
    if (ways) return runtime.either(written.reason, ways);
  }
  const { text, gap } = withGaps(written);
  const parameter = (name: string | number): Column | undefined =>
    args === undefined
      ? undefined
      : operandOf(
          orUnknown(() => runtime.apply(args, [name])),
          call,
        );
  const sql = sqlSessionOf(session, call);
  // A view that keeps its text reads its files anew for each query.
  const outcome = stateOf(runtime).withReadJobsAt(call, () =>
    execute(asParsed(text, session), { ...inputsOf(sql, gap), parameter }, sql),
  );
  if (outcome.kind === "query")
    return frameOf(session, outcome.plan, [], call).remadeBy(() => runSql(session, written, call, args));
  if (outcome.kind === "write") runWrites(session, outcome.writes, call);
  if (outcome.kind === "merge" || outcome.kind === "optimize") runTableCommand(session, outcome, call);
  if (outcome.kind === "refresh") {
    runtime.heap.write(session.cached, withSomeRefreshed(session.setting));
    relistViews(session, call);
  }
  if (outcome.kind === "clear-cache") runtime.heap.write(session.cached, []);
  if (outcome.kind === "cache") {
    const current = session.tableReads.current(outcome.plan, session.setting.cached);
    cache(session, current, runtime);
    if (!outcome.isLazy) reportAction(frameOf(session, current, [], call), { kind: "count" }, call);
  }
  const result = leaf({ kind: "local", rowCount: ANY_SIZE, reason: COMMAND_RESULT }, [
    restAttribute(COMMAND_RESULT),
  ]);
  return Object.assign(new FrameValue(createFrame(callOf(call), result, [], session.setting), session), {
    isObserved: false,
  });
}
