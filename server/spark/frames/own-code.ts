import type { Field } from "../../../shared/engine/data/types";
import type { FrameAction } from "../../../shared/engine/frames/actions";
import type { FrameActionKind } from "../../../shared/engine/frames/queries/fetching";
import type { Frame } from "../../../shared/engine/frames/frame";
import { isApplied } from "../../../shared/engine/frames/logical/expression";
import type { Plan } from "../../../shared/engine/frames/logical/plan";
import type { FrameSetting } from "../../../shared/engine/frames/queries/query";
import type { DeclaredType } from "../../machine/declared-types";
import type { Invocation, Runtime } from "../../machine/runtime";
import type { Value } from "../../machine/value";
import { ANY } from "./encoding";
import { rowDialectOf } from "./row-dialect";

// A plan names the job's own functions and data only by their ids. Local runs and trials find them here.

/** The part of a local run that computes the rows of DataFrames. Where it cannot, it answers undefined. */
export interface FrameRunner {
  run(
    frame: Frame,
    action: FrameAction,
    kind: FrameActionKind,
    setting: FrameSetting,
    call: Invocation,
  ): void;
  /** What an action that has been run gives the job. */
  resultOf(action: FrameAction, args: readonly (Value | undefined)[], call: Invocation): Value | undefined;
  /** The objects that an RDD, or a step with a function of the job's, gives. They show its columns. */
  objectsOf(
    source: Value | { readonly step: Plan; readonly setting: FrameSetting },
  ): readonly Value[] | undefined;
}

/** What a typed step does with the objects of its input. */
export interface TypedStep {
  readonly kind: "filter" | "map" | "flatMap" | "mapPartitions" | "mapGroups" | "flatMapGroups";
  readonly f: Value;
  /** The columns of its input, under their names at the call. */
  readonly columns: readonly Field[];
  /** The class of those objects. Absent for rows. */
  readonly input: DeclaredType | undefined;
  /** For the key of a `groupByKey`, once it has run: the class of its results. */
  gives?: DeclaredType;
}

interface OwnCode {
  /** UDFs, and the RDDs under DataFrames. */
  readonly values: Map<number, Value>;
  readonly steps: Map<number, TypedStep>;
  /** For the analysed plan of a call that settles the class of a Dataset's objects. */
  readonly classes: WeakMap<Plan, DeclaredType | undefined>;
}

const emptyCode = (): OwnCode => ({ values: new Map(), steps: new Map(), classes: new WeakMap() });

export function ownCodeOf(runtime: Runtime): OwnCode {
  return runtime.own(emptyCode);
}

/** The calls whose Dataset has the class of the one that they are made on. */
export const KEEPS_CLASS =
  /^(filter|where|distinct|dropDuplicates|sort|orderBy|sortWithinPartitions|limit|offset|coalesce|repartition|repartitionByRange|hint|broadcast|union|unionAll|unionByName|intersect|intersectAll|except|exceptAll|sample|randomSplit|cache|persist|unpersist|checkpoint|localCheckpoint|as|alias|observe|withWatermark)$/;

/** The class of a Dataset's objects. Undefined for a DataFrame's rows. */
export function classOfObjects(frame: Frame, runtime: Runtime): DeclaredType | undefined {
  if (!rowDialectOf(runtime).isTyped) return undefined;
  const { classes, steps } = ownCodeOf(runtime);
  const [parent] = frame.parents;
  if (classes.has(frame.plan)) return classes.get(frame.plan);
  if (/^(range|textFile|toJSON)$/.test(frame.op)) return ANY;
  const [key] = frame.plan.kind === "aggregate" ? frame.plan.keys : [];
  if (frame.op === "count" && isApplied(key, "udf") && steps.has(Number(key.detail)))
    return { qualified: "Tuple2", arguments: [steps.get(Number(key.detail))?.gives ?? ANY, ANY] };
  return parent?.kind === "frame" && KEEPS_CLASS.test(frame.op) ? classOfObjects(parent, runtime) : undefined;
}

/** A copy of a plan, as that of a Dataset of this class. */
export function withClass(plan: Plan, declared: DeclaredType | undefined, runtime: Runtime): Plan {
  const copy = { ...plan };
  ownCodeOf(runtime).classes.set(copy, declared);
  return copy;
}
