import { type Count, likeliest, sameCount } from "../../../shared/engine/count";
import type { Dataset } from "../../../shared/engine/dataset";
import { isSameSetting } from "../../../shared/engine/frames/actions";
import { reshaped } from "../../../shared/engine/frames/analyser/columns";
import { select, type Surroundings } from "../../../shared/engine/frames/analyser/select";
import { afterAnyRepeats, eitherPlan } from "../../../shared/engine/frames/analyser/set-operations";
import { createFrame, type Frame } from "../../../shared/engine/frames/frame";
import { openReason } from "../../../shared/engine/frames/logical/expression";
import { unknownPlan, type Plan } from "../../../shared/engine/frames/logical/plan";
import { childrenOf, nodesOf } from "../../../shared/engine/frames/logical/plan-walks";
import { planQuery, type FrameSetting } from "../../../shared/engine/frames/queries/query";
import { attempt, giveUp, type Reason } from "../../../shared/engine/reason";
import type { Doubt } from "../../machine/heap";
import { nativeObject, type Declarations, type Method, type NativeObject } from "../../machine/native";
import type { Invocation, Runtime } from "../../machine/runtime";
import { isUnknown, type Value } from "../../machine/value";
import { DatasetValue } from "../dataset-value";
import type { RddValue } from "../rdd/rdd-value";
import { callOf, RAN_BEFORE, stateOf } from "../state";
import { ColumnValue } from "./column";
import { KEEPS_CLASS } from "./own-code";
import type { SessionValue } from "./session";
import { withTriedUdfs } from "./trials";

/** What Spark keeps on a Dataset once it has planned it. `cache` gives the same Dataset back. */
interface Execution {
  /** As `rdd` or `foreach` may have planned it, which happens only once. */
  asRdd?: PlannedRdd;
  /** The DataFrames of which a branch has chosen this one. */
  readonly choice?: { readonly among: readonly FrameValue[]; readonly reason: Reason };
  /** Looks up the names and files of a query or a read anew. Any later step has the analysed plan below it. */
  remake?: () => Value;
  /** `toDF()` shares it. */
  readonly query: {
    /** What held when `collect` or `explain` may have planned it, which also happens only once. */
    firstSetting?: FrameSetting;
    /** A second job may find the shuffles of the first. */
    hasRun: boolean;
  };
}

interface PlannedRdd {
  readonly frame: Frame;
  /** What held when it may first have been planned. */
  readonly firstSetting?: FrameSetting;
  /** It, and any earlier plan that may stand in its place. */
  readonly candidates: readonly Frame[];
  /** It is likelier than a later plan, though not certain. */
  readonly isLikely?: boolean;
  readonly rdd?: RddValue;
}

const PLANNED_EARLIER: Reason = {
  text: "This DataFrame's RDD may have been planned under earlier settings or caches",
  label: "planned earlier",
};

/** They give `toDF()` where they find nothing to change. */
const IDLE_WITHOUT_THE_COLUMN = /^(drop|withColumnRenamed)$/;

export class FrameValue extends DatasetValue {
  readonly types = ["org.apache.spark.sql.Dataset", "org.apache.spark.sql.DataFrame"];
  private plannedUnder: FrameSetting;
  private tableVersion: number;

  constructor(
    private frame: Frame,
    readonly session: SessionValue,
    readonly execution: Execution = { query: { hasRun: false } },
  ) {
    super();
    this.plannedUnder = session.setting;
    this.tableVersion = session.tableReads.version;
  }

  /** As it would be planned now, since Spark plans a DataFrame only when it is used. */
  get dataset(): Frame {
    this.replan();
    return this.asRdd?.frame ?? this.frame;
  }

  /** Undefined unless it is surely planned already. */
  private get asRdd(): PlannedRdd | undefined {
    const { execution, session } = this;
    return execution.asRdd && session.certainties.holds(execution, execution.asRdd)
      ? execution.asRdd
      : undefined;
  }

  /** Plans it as an RDD, unless that is done. `make` gives the job its value, from each plan that it may have. */
  planAsRdd(make?: (partitions: Count, earlier: readonly Frame[]) => RddValue): RddValue | undefined {
    const { execution, asRdd, dataset: frame } = this;
    if (asRdd && (asRdd.rdd || !make)) return asRdd.rdd;
    const others = execution.asRdd?.candidates.filter((each) => each !== frame) ?? [];
    if (execution.asRdd && !asRdd) execution.query.hasRun = true;
    const candidates = execution.asRdd?.isLikely ? [...others, frame] : [frame, ...others];
    const partitions = (): Count =>
      others.every((each) => sameCount(each.partitions, frame.partitions))
        ? frame.partitions
        : likeliest(
            candidates.map((each) => each.partitions),
            PLANNED_EARLIER,
          );
    const firstSetting = execution.asRdd ? execution.asRdd.firstSetting : this.session.setting;
    execution.asRdd = { frame, firstSetting, candidates, rdd: make?.(partitions(), others) };
    this.session.certainties.note(execution, execution.asRdd);
    return execution.asRdd.rdd;
  }

  /** PySpark makes the RDD from the DataFrame's own plan, which may be older than the settings. */
  lendOwnPlanToRdd(): void {
    const { dataset, execution, ownSettings } = this;
    if (execution.asRdd || ownSettings.length === 1) return;
    const frame = createFrame(dataset, dataset.plan, dataset.parents, ownSettings[0]);
    execution.asRdd = { frame, candidates: [frame], isLikely: true };
  }

  /** Whether a job may have left the shuffle output of its own plan. */
  get mayHaveRun(): boolean {
    return [this, ...this.choices].some(({ execution }) => execution.query.hasRun);
  }

  private get choices(): readonly FrameValue[] {
    return this.execution.choice?.among ?? [this];
  }

  get plan(): Plan {
    if (this.session.tableReads.version > 0) this.replan();
    return this.frame.plan;
  }

  private replan(): void {
    const { setting, tableReads } = this.session;
    const isSame =
      setting.settings === this.plannedUnder.settings && setting.cached === this.plannedUnder.cached;
    if (isSame && tableReads.version === this.tableVersion) return;
    const plan = tableReads.current(this.frame.plan, setting.cached);
    if (!isSame || plan !== this.frame.plan)
      this.frame = createFrame(this.frame, plan, this.frame.parents, setting);
    [this.plannedUnder, this.tableVersion] = [setting, tableReads.version];
  }

  get around(): Surroundings {
    return { conf: this.session.setting };
  }

  override method(name: string): Method<never> | undefined {
    const { api } = this.session.owner;
    return api.frameTransformations.get(name) ?? api.frameActions.get(name);
  }

  /** A DataFrame that is built on this one. Where its analysis gives up, it is unknown. */
  derive(analyse: () => Plan, call: Invocation, ...others: FrameValue[]): FrameValue {
    const parents = [this, ...others];
    const result = attempt(analyse);
    // A step over what is not known fails for that reason, and not for one of its own.
    const [inherited] = parents.flatMap((each) => (each.plan.kind === "unknown" ? each.plan.reason : []));
    const derived = frameOf(
      this.session,
      result.kind === "known" ? result.value : unknownPlan(inherited ?? result.reason),
      parents.map(({ dataset }) => dataset),
      call,
    );
    const mayBeIdle =
      IDLE_WITHOUT_THE_COLUMN.test(call.name) &&
      (derived.plan === this.plan || openReason(derived.plan.output) !== undefined);
    return mayBeIdle ? derived.sharingPlanOf(this) : derived;
  }

  /** As `toDF()` gives it, with the other's physical plan and shuffles. */
  sharingPlanOf({ execution, plan }: FrameValue, hasSameRows = plan === this.plan): FrameValue {
    const remake = hasSameRows ? execution.remake : undefined;
    return new FrameValue(this.frame, this.session, { query: execution.query, remake });
  }

  remadeBy(remake: () => Value): this {
    this.execution.remake = remake;
    return this;
  }

  /** As a writer gets it that takes the plan from before its analysis. The jobs of that count for the writer's line. */
  analysedAgain(call: Invocation): FrameValue {
    const { remake } = this.execution;
    return remake ? this.sibling(stateOf(call.runtime).withReadJobsAt(call, remake), call) : this;
  }

  /** Those under which its own plan may be made, the likelier first. */
  get ownSettings(): [FrameSetting, ...FrameSetting[]] {
    const [first, now] = [this.execution.query.firstSetting, this.session.setting];
    return first && !isSameSetting(first, now) ? [first, now] : [now];
  }

  /** The same rows, as objects with these fields. */
  withFields(fields: Frame["fields"]): FrameValue {
    const { frame, session } = this;
    const { op, origin, plan, parents } = frame;
    return new FrameValue(createFrame({ op, origin, fields }, plan, parents, session.setting), session);
  }

  /** An argument that should be a DataFrame. */
  sibling(value: Value, call: Invocation): FrameValue {
    if (value instanceof FrameValue) return value;
    const reason = isUnknown(value)
      ? value.reason
      : { text: "This argument is not understood as a DataFrame", label: "not understood" };
    return frameOf(this.session, unknownPlan(reason), [], call);
  }

  override join(other: Value, { reason, repeats }: Doubt): Value | undefined {
    if (!(other instanceof FrameValue)) return other === null ? this : undefined;
    const joined =
      this.plan.kind === "unknown" || other.plan === this.plan
        ? this.plan
        : repeats
          ? afterAnyRepeats(this.plan, other.plan, reason, this.around)
          : eitherPlan(this.plan, other.plan, reason);
    if (joined === this.plan) return this;
    return new FrameValue(
      createFrame(
        { op: "branch", origin: other.frame.origin, fields: this.frame.fields ?? other.frame.fields },
        joined,
        [this.dataset, other.dataset],
        this.session.setting,
      ),
      this.session,
      {
        query: { hasRun: false },
        choice: { among: [...new Set([...this.choices, ...other.choices])], reason: { ...reason } },
      },
    );
  }

  override blank(reason: Reason): Value {
    return this.plan.kind === "unknown"
      ? this
      : new FrameValue(createFrame(this.frame, unknownPlan(reason), [], this.session.setting), this.session);
  }

  override escape(_: Reason, runtime: Runtime): void {
    this.noteOwnPlanMayRun(runtime);
  }

  noteOwnPlanMayRun(runtime: Runtime): void {
    stateOf(runtime).noteQueryMayRun();
    for (const { execution } of [this, ...this.choices]) execution.asRdd?.rdd?.escape(RAN_BEFORE, runtime);
    this.sharePlan();
  }

  /** Its own plan is fixed from now on, and other jobs may run its shuffles. */
  sharePlan(): void {
    for (const { execution } of [this, ...this.choices]) {
      execution.query.hasRun = true;
      execution.query.firstSetting ??= this.session.setting;
    }
  }

  override fallback(reason: Reason, call: Invocation): Value | undefined {
    const { name } = call;
    if (!this.session.owner.api.frameTransformations.has(name) || name === "apply") return undefined;
    if (/^(toDF|withColumns?Renamed|to|fillna|replace)$/.test(name))
      return this.derive(() => reshaped(this.plan, reason), call);
    // These do much the same whatever their columns are, as in `drop(names: _*)`.
    const some =
      /^(drop|drop_?[dD]uplicates|group[bB]y|sort|orderBy|sortWithinPartitions|select|selectExpr)$/.test(name)
        ? new ColumnValue({
            kind: "unknown",
            of: /^(drop|sort|order)/.test(name) ? "names" : "anything",
            reason,
          })
        : undefined;
    if (some) return call.runtime.invoke(this, name === "selectExpr" ? "select" : name, [some]);
    return this.derive(
      () =>
        name === "withColumns"
          ? select(this.plan, [{ kind: "unknown", of: "anything", reason }], this.around)
          : giveUp(reason),
      call,
    );
  }
}

export function frameOf(
  session: SessionValue,
  written: Plan,
  parents: readonly Dataset[],
  call: Invocation,
): FrameValue {
  call.runtime.spend(4);
  // Only a view brings in an earlier read. A parent's plan is current already.
  const current =
    parents.length === 0 ? session.tableReads.current(written, session.setting.cached) : written;
  const earlier = parents.flatMap((each) => (each.kind === "frame" ? each.plan : []));
  const analysedPlan = withTriedUdfs(current, earlier, session.setting, call.runtime);
  const [parent] = parents;
  const fields = parent?.kind === "frame" && KEEPS_CLASS.test(call.name) ? parent.fields : undefined;
  const frame = createFrame({ ...callOf(call), fields }, analysedPlan, parents, session.setting);
  // Spark looks up files, tables and columns at once, and throws where one is missing.
  const mayBeMissing = (leaf: Plan): boolean =>
    leaf.kind === "unknown" ||
    (childrenOf(leaf).length === 0 &&
      (leaf === analysedPlan ? frame : planQuery(leaf, session.setting)).partitions.kind === "unknown");
  if (analysedPlan.kind === "unknown" || (parents.length === 0 && nodesOf(analysedPlan).some(mayBeMissing)))
    call.runtime.mightThrow();
  return new FrameValue(frame, session);
}

/** An object such as `df.stat`, through which code that is not understood may run queries. */
export function frameHelper(
  types: readonly string[],
  declarations: Declarations<NativeObject>,
): NativeObject {
  return Object.assign(nativeObject(types, declarations), {
    escape: (_: Reason, runtime: Runtime) => stateOf(runtime).noteQueryMayRun(),
  });
}
