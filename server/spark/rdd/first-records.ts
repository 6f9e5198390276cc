import type { Reason } from "../../../shared/engine/reason";
import type { Runtime } from "../../machine/runtime";
import { hasKind, unknownValue, type Value } from "../../machine/value";
import type { CallSite } from "../../source/call-site";
import { resultsAtAGlance } from "../tasks";
import type { RddValue } from "./rdd-value";

/** What shows the type of an RDD's records. Unless `isWhole`, their values say nothing of the others. */
export interface FirstRecords {
  readonly records: readonly Value[];
  readonly isWhole: boolean;
  /** The source names a boxed type, or a function that may box a number has had a part in them. */
  readonly mayBeBoxed?: boolean;
}

const NOT_COMPUTED: Reason = { text: "Records are not computed while predicting", label: "a record" };
const MOST_RECORDS = 500;
const BOXED_TYPE = /\bInteger\b|java\.lang\./;
const KEEPS_RECORDS = /^(coalesce|repartition|sort)$/;
const KEEPS_TYPE = /^(filter|distinct|union|sample|randomSplit|intersection|subtract)$/;

/** The records of a small collection after its plain maps, or else one value of their type. */
export function firstRecordsOf(rdd: RddValue, runtime: Runtime): FirstRecords {
  const { recipe, call, inputs: [input] = [] } = rdd.derivation ?? {};
  const open = { records: [unknownValue({ ...NOT_COMPUTED })], isWhole: false };
  // Under `map[Long]` a value that looks like an Int is none.
  if (call && call.typeArguments().length > 0) return open;
  if (recipe?.kind === "collection" && recipe.elements.kind === "known" && recipe.elements.value.length > 0) {
    const view = recipe.elements.value;
    const isWhole = view.length <= MOST_RECORDS && !recipe.mayChange;
    return {
      records: Array.from({ length: isWhole ? view.length : 1 }, (_, index) => view.at(index)),
      isWhole,
      mayBeBoxed: call !== undefined && namesBoxedType(call.site, view.at(0)),
    };
  }
  if (!recipe || !input) return open;
  if (KEEPS_RECORDS.test(recipe.kind)) return firstRecordsOf(input, runtime);
  if (KEEPS_TYPE.test(recipe.kind)) return { ...firstRecordsOf(input, runtime), isWhole: false };
  if (recipe.kind !== "map") return open;
  const given = firstRecordsOf(input, runtime);
  const isPlain = hasKind(recipe.f, "function") && recipe.f.isSelfContained?.() === true;
  const isWhole = given.isWhole && isPlain;
  const tried = isWhole ? given.records : given.records.slice(0, 1);
  const records = resultsAtAGlance(
    recipe.f,
    tried.map((each) => [each]),
    runtime,
  );
  return records.length === 0
    ? open
    : {
        records,
        isWhole: isWhole && records.length === given.records.length,
        mayBeBoxed: given.mayBeBoxed || !isPlain,
      };
}

/** A number does not show its type. That of a tuple's part may be written anywhere in the file. */
function namesBoxedType({ file, span }: CallSite, record: Value): boolean {
  return BOXED_TYPE.test(hasKind(record, "tuple") ? file.text : file.text.slice(span.start, span.end));
}
