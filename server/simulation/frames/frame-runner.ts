import type { Dataset } from "../../../shared/engine/dataset";
import type { FrameAction } from "../../../shared/engine/frames/actions";
import type { FrameActionKind } from "../../../shared/engine/frames/queries/fetching";
import type { SqlConf } from "../../../shared/engine/frames/conf/settings";
import type { Frame } from "../../../shared/engine/frames/frame";
import type { Plan } from "../../../shared/engine/frames/logical/plan";
import { planQuery, type FrameSetting } from "../../../shared/engine/frames/queries/query";
import type { Origin, Reason } from "../../../shared/engine/reason";
import type { ActionRun, Received, Records } from "../../../shared/protocol/simulation/result";
import type { Invocation } from "../../machine/runtime";
import { Signal } from "../../machine/signals";
import type { Value } from "../../machine/value";
import type { FrameRunner } from "../../spark/frames/own-code";
import type { Node } from "../engine/node";
import { TaskFailure } from "../engine/scheduler";
import type { SampleLimits } from "../engine/tally";
import type { Journal } from "../journal";
import { columnNames } from "./column-names";
import { contentsOf } from "./contents";
import { runUnder, type ScanCache } from "./execution";
import { nodeOfRows, objectTexts, resultOfAction, runAction, type ActionRows } from "./frame-actions";
import { lacking } from "./lacks";
import { runQuery } from "./queries";
import type { FrameHost, Run } from "./run";
import type { Lack, Stage } from "./table";
import { applyStep } from "./typed-steps";

/** What the runner of a whole job does for that of its DataFrames. */
export interface JobHost extends FrameHost {
  readonly journal: Journal;
  /** Runs an action's job. Where that fails, it reports why, and throws to the job's code or gives undefined. */
  inDriver<T>(origin: Origin, run: () => T): T | undefined;
  /** Reports what stopped a dataset that no action needs. */
  reportAside(signal: unknown, origin: Origin): Reason;
  actionRun(action: ActionOn): void;
}

export type ActionOn = Omit<ActionRun, "step" | "slots"> & { readonly dataset: Dataset };

/** What the map shows of a DataFrame. */
export interface InspectedFrame {
  readonly contents: Records;
  readonly columns: readonly string[];
  readonly groups: Stage["groups"];
  readonly received?: Received;
  readonly flows: readonly (number[][] | undefined)[];
}

/** Computes the rows of one program's DataFrames. */
export class LocalFrameRunner implements FrameRunner {
  private readonly scans: ScanCache = new WeakMap();
  private readonly results = new WeakMap<FrameAction, ActionRows>();
  /** The latest run, whose tables hold for as long as the settings and the job's variables stay as they are. */
  private latest: { run: Run; writes: number } | undefined;

  constructor(private readonly host: JobHost) {}

  run(
    frame: Frame,
    action: FrameAction,
    kind: FrameActionKind,
    setting: FrameSetting,
    call: Invocation,
  ): void {
    const { op, origin } = action;
    const rows = this.host.inDriver(origin, () =>
      this.during(setting, `${op}, line ${origin.line}`, (run) =>
        runAction(frame, action, kind, call.name, run),
      ),
    );
    if (!rows) return;
    const stages = rows.stages.map((stage) => ({ ...stage, origin }));
    this.host.actionRun({ op, origin, stages, saved: rows.saved, caveat: rows.caveat, dataset: frame });
    if (rows.table.partial && call.name !== "show")
      this.host.journal.result(op, origin, `not shown, since ${rows.table.partial}`);
    else this.results.set(action, rows);
  }

  resultOf(action: FrameAction, args: readonly (Value | undefined)[], call: Invocation): Value | undefined {
    const rows = this.results.get(action);
    return rows && this.host.inDriver(action.origin, () => resultOfAction(rows, args, call, this.host));
  }

  objectsOf(
    source: Value | { readonly step: Plan; readonly setting: FrameSetting },
  ): readonly Value[] | undefined {
    try {
      if (typeof source !== "object" || source === null || !("step" in source))
        return this.host.recordsOf(source).partitions.flat();
      const { step, setting } = source;
      if (step.kind !== "objects") return undefined;
      const child = planQuery(step.child, setting).plan;
      // The optimiser may have given the input other attributes, which the keys then cannot name.
      const isAlike = child.output.every(({ id }, index) => id === step.child.output[index]?.id);
      return isAlike || !step.groupedBy
        ? this.during(setting, "a typed step", (run) => applyStep({ ...step, child }, run).results.flat())
        : undefined;
    } catch (signal) {
      // It is met again, and reported, where the rows are asked for.
      if (signal instanceof Signal || signal instanceof TaskFailure) return undefined;
      throw signal;
    }
  }

  /** The node of `rdd`, whose query runs at once. */
  nodeOf(frame: Frame): Node {
    return this.during(frame.query.conf, `rdd, line ${frame.origin.line}`, (run) =>
      nodeOfRows(frame, runQuery(frame.query, run), run),
    );
  }

  inspect(frame: Frame, limits: SampleLimits): InspectedFrame {
    return this.during(frame.query.conf, `${frame.op}, line ${frame.origin.line}`, (run) => {
      const table = runQuery(frame.query, run);
      const columns = columnNames(frame.objects, frame.query.conf);
      const explain = (lack: Lack | undefined): Reason =>
        lack instanceof TaskFailure
          ? this.host.reportAside(lack, frame.origin)
          : (lack ?? lacking("A value here"));
      const contents = contentsOf(
        table,
        columns,
        limits,
        run.around,
        explain,
        objectTexts(frame, table, run),
      );
      const shuffles = frame.role === "shuffle" ? table.stage.shuffles : undefined;
      return {
        contents,
        columns,
        groups: table.stage.groups,
        received: shuffles?.received(),
        flows: shuffles?.flows() ?? [],
      };
    });
  }

  private during<T>(setting: SqlConf, what: string, use: (run: Run) => T): T {
    const { scheduler } = this.host;
    const { heap } = scheduler.machine;
    const { run: earlier, writes } = this.latest ?? {};
    const isValid =
      earlier?.conf.settings === setting.settings &&
      earlier.conf.context === setting.context &&
      writes === heap.writes;
    const run = isValid
      ? earlier
      : runUnder({ context: setting.context, settings: setting.settings }, this.host, this.scans);
    try {
      return scheduler.duringStage(what, () => use(run));
    } finally {
      this.latest = { run, writes: heap.writes };
    }
  }
}
