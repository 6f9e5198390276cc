// A prediction tries the job's own functions on some sampled rows, for likely values and the class of the results.
import type { Trial, TriedField } from "../../../shared/engine/data/contents";
import { spreadPositions } from "../../../shared/engine/data/rank";
import {
  type Application,
  attributesOfObjects,
  type Expression,
  isApplied,
} from "../../../shared/engine/frames/logical/expression";
import { containing, replacing } from "../../../shared/engine/frames/logical/expression-walks";
import { isRest } from "../../../shared/engine/frames/logical/open-columns";
import { plan, type Plan, type PlanOf } from "../../../shared/engine/frames/logical/plan";
import {
  expressionsOf,
  mapChildren,
  mapExpressions,
  nodesOf,
} from "../../../shared/engine/frames/logical/plan-walks";
import { type FrameSetting, planQuery } from "../../../shared/engine/frames/queries/query";
import { rowsOf } from "../../../shared/engine/frames/statistics/estimate";
import { noise } from "../../../shared/engine/frames/statistics/sample";
import { datumOf } from "../../../shared/engine/frames/values/cells";
import { memoisedBriefly } from "../../../shared/engine/frames/values/memoised";
import type { DeclaredType } from "../../machine/declared-types";
import { maybe } from "../../machine/expecting";
import type { Runtime } from "../../machine/runtime";
import { isUnknown, type Value } from "../../machine/value";
import { dialectOf, stateOf } from "../state";
import { atAGlance } from "../tasks";
import { schemaOfObject } from "./class-schemas";
import { type ArgumentsOf, objectArguments, type TypedCells, udfArguments } from "./decoding";
import { encodeRows } from "./encoding";
import { ownCodeOf, type TypedStep, withClass } from "./own-code";

const TRIED_ROWS = 128;
const FEWEST_ROWS = 8;
/** In one run, since each plans its input and takes the steps of a glance. */
const MOST_TRIALS = 32;

const allowance = (): { trials: number } => ({ trials: MOST_TRIALS });

const isUntried = (part: Expression): part is Application =>
  isApplied(part, "udf") && part.role === "scalar" && !part.trial;
const hasUntried = containing(isUntried);

/** The plan with trials of the UDFs in its new steps, which are those above the earlier plans. */
export function withTriedUdfs(
  root: Plan,
  earlier: readonly Plan[],
  setting: FrameSetting,
  runtime: Runtime,
): Plan {
  const { values, steps } = ownCodeOf(runtime);
  if (values.size + steps.size === 0 || !mayTry(runtime)) return root;
  const trialOf = ({ args, detail }: Application, input: Plan): Trial | undefined => {
    const step = steps.get(Number(detail));
    const f = step?.f ?? values.get(Number(detail));
    const given = f === undefined ? undefined : sampled(args, input, setting, runtime);
    if (f === undefined || !given) return undefined;
    const argumentsOf = step ? objectArguments(given, step, runtime) : udfArguments(given, f, runtime);
    return tried(f, given, argumentsOf, (result) => [result], runtime)?.trial;
  };
  const visit: (node: Plan) => Plan = memoisedBriefly((written) => {
    if (earlier.includes(written)) return written;
    const node = mapChildren(written, visit);
    if (!("child" in node) || !expressionsOf(node).some(hasUntried)) return node;
    return mapExpressions(
      node,
      replacing((part) => {
        const trial = isUntried(part) ? trialOf(part, node.child) : undefined;
        return trial && { ...part, trial };
      }),
    );
  });
  return visit(root);
}

/** A typed `filter`, `map` or `flatMap` with its trial. */
export function withTriedFunction(
  step: PlanOf<"objects">,
  typed: TypedStep,
  setting: FrameSetting,
  runtime: Runtime,
): Plan {
  const { kind, f } = typed;
  if (!/^(filter|map|flatMap)$/.test(kind)) return step;
  const given = sampled(step.reads ?? step.child.output, step.child, setting, runtime);
  if (!given) return step;
  const rowsFrom = (result: Value): readonly Value[] => {
    if (kind !== "flatMap") return kind === "map" || result === true ? [result] : [];
    return Array.from(dialectOf(runtime).elementsOf(result), (each) => (runtime.spend(1), each));
  };
  const found = tried(f, given, objectArguments(given, typed, runtime), rowsFrom, runtime);
  if (!found) return step;
  const { trial, declared, first } = found;
  if (step.effect === "filter") return plan({ ...step, trial: { ...trial, fields: [] } });
  const shown = step.attributes.some(isRest) ? schemaOfObject(first) : undefined;
  const attributes = shown ? attributesOfObjects(shown) : step.attributes;
  const fits = attributes.length === trial.fields.length && !attributes.some(isRest);
  return withClass(
    plan({ ...step, attributes, trial: fits ? trial : { ...trial, fields: [] } }),
    declared,
    runtime,
  );
}

/** A local run has the real rows. */
function mayTry(runtime: Runtime): boolean {
  return !stateOf(runtime).host.runner && runtime.own(allowance).trials > 0;
}

/** The values of some expressions in rows from all over the sample. */
function sampled(
  expressions: readonly Expression[],
  input: Plan,
  setting: FrameSetting,
  runtime: Runtime,
): TypedCells[] | undefined {
  if (!mayTry(runtime) || nodesOf(input).some(({ kind }) => kind === "unknown")) return undefined;
  runtime.own(allowance).trials--;
  const { sample, valuesOf } = rowsOf(planQuery(input, setting).rows(), input.output);
  if (sample.size < FEWEST_ROWS) return undefined;
  // Scattered, so that they are still from all over it where the steps run out.
  const rows = spreadPositions(sample.size, TRIED_ROWS).sort((first, second) => noise(first) - noise(second));
  return expressions.map((each) => {
    const values = valuesOf(each);
    return { type: each.type, cells: rows.map((row) => values[row]) };
  });
}

interface Tried {
  readonly trial: Trial;
  /** The class of the results, and one of them. */
  readonly declared?: DeclaredType;
  readonly first: Value;
}

/** Undefined unless most of the results are known. */
function tried(
  f: Value,
  given: readonly TypedCells[],
  argumentsOf: ArgumentsOf,
  rowsFrom: (result: Value) => readonly Value[],
  runtime: Runtime,
): Tried | undefined {
  const outcomeAt = (row: number): readonly Value[] | undefined => {
    const args = argumentsOf(row);
    const result = args ? runtime.apply(f, args) : null;
    return isUnknown(result) ? undefined : rowsFrom(result);
  };
  const rows = [...(given[0]?.cells ?? []).keys()];
  const outcomes = runtime.freeOfSteps(() => atAGlance(rows, outcomeAt, runtime));
  const answered = outcomes.filter((each) => each !== undefined).length;
  if (answered < Math.max(FEWEST_ROWS, outcomes.length / 2)) return undefined;
  const results = outcomes.flatMap((each, row) => (each ?? []).map((value) => ({ value, row })));
  const encoded = runtime.freeOfSteps(() =>
    maybe(() =>
      encodeRows(
        results.map(({ value }) => value),
        runtime,
      ),
    ),
  );
  if (encoded.kind === "unknown") return undefined;
  const fields = encoded.value.fields.map(({ cells }): TriedField => {
    const values = cells.map(datumOf);
    const source = given.findIndex((column) =>
      results.every(({ row }, at) => values[at] !== undefined && values[at] === column.cells[row]),
    );
    return source < 0 ? { values } : { values, source };
  });
  return {
    trial: {
      rowsPerInput: Math.max(1 / 2, results.length) / answered,
      fields: results.length > 0 ? fields : [],
    },
    declared: encoded.value.declared,
    first: results[0]?.value ?? null,
  };
}
