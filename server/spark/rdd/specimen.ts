import type { Reason } from "../../../shared/engine/reason";
import type { Runtime } from "../../machine/runtime";
import { UNIT, unknownValue, type Value } from "../../machine/value";
import type { RddValue } from "./rdd-value";

const NOT_COMPUTED: Reason = { text: "Records are not computed while predicting", label: "a record" };

const KEEPS_TYPE =
  /^(filter|coalesce|repartition|distinct|union|sample|randomSplit|sort|intersection|subtract)$/;

/** A value of the type of an RDD's records, as far as its first element and its maps show that. */
export function specimenOf(rdd: RddValue, runtime: Runtime): Value {
  const { recipe, inputs: [input] = [] } = rdd.derivation ?? {};
  const open = unknownValue({ ...NOT_COMPUTED });
  if (recipe?.kind === "collection") {
    const { elements } = recipe;
    return elements.kind === "known" && elements.value.length > 0 ? elements.value.at(0) : open;
  }
  if (!recipe || !input) return open;
  if (recipe.kind !== "map") return KEEPS_TYPE.test(recipe.kind) ? specimenOf(input, runtime) : open;
  const { heap } = runtime;
  const [given, before] = [specimenOf(input, runtime), heap.snapshot()];
  let result: Value = open;
  try {
    const call = (): Value => ((result = runtime.apply(recipe.f, [given])), UNIT);
    runtime.glanceAt({ kind: "function", arity: 0, call }, { ...NOT_COMPUTED });
    heap.restore(before);
  } finally {
    heap.release(before);
  }
  return result;
}
