import { coerce } from "../../../shared/engine/frames/analyser/applications";
import type { SqlConf } from "../../../shared/engine/frames/conf/settings";
import {
  isApplied,
  type Application,
  type Attribute,
  type Expression,
} from "../../../shared/engine/frames/logical/expression";
import { areSameExpressions } from "../../../shared/engine/frames/logical/expression-walks";
import type { Plan } from "../../../shared/engine/frames/logical/plan";
import { nodesOf } from "../../../shared/engine/frames/logical/plan-walks";
import { textOfCell } from "../../../shared/engine/frames/values/casts";
import { isNumber } from "../../../shared/engine/frames/values/data-types";
import { NOT_KNOWN } from "./show";

const OPERATORS = /^([-+*/%&|^]|[<>]=?|=|<=>|and|or)$/;
/** Those that Spark names just as they are called, and that the analyser puts in the place of no other. */
const PLAINLY_NAMED =
  /^(count|sum|avg|min|max|collect_list|collect_set|stddev_pop|stddev_samp|var_pop|var_samp|median|upper|lower|length|abs|size|year|month|dayofmonth|dayofweek|hour|minute|concat|concat_ws|datediff|date_add|date_sub|date_format|greatest|least|initcap|md5|hash)$/;

/** The names of a DataFrame's columns. The analyser leaves most computed ones without. */
export function columnNames(plan: Plan, conf: SqlConf): string[] {
  const defined = new Map(
    nodesOf(plan)
      .flatMap((node) => ("columns" in node ? node.columns : []))
      .filter(({ value }) => value.kind !== "attribute")
      .map(({ attribute, value }) => [attribute.id, value]),
  );
  function nameOf(part: Expression): string | undefined {
    if (part.kind === "attribute") return ofAttribute(part);
    if (part.kind === "subquery") return undefined;
    if (part.kind === "literal") {
      if (part.value === null) return "NULL";
      const isBare = isNumber(part.type) || part.type.kind === "string" || part.type.kind === "boolean";
      return isBare && part.value !== undefined ? textOfCell(part.value, part.type) : undefined;
    }
    // Spark names a cast that is written, and leaves out one that the function calls for.
    const bare = part.args.map((arg) => (isApplied(arg, "cast") && arg.args[0]) || arg);
    const isImplicit = areSameExpressions(coerce(part.name, bare, conf).args, part.args);
    const args = (isImplicit ? bare : part.args).map(nameOf);
    return args.every((arg) => arg !== undefined) ? ofCall(part, args) : undefined;
  }
  function ofAttribute({ name, id }: Attribute): string | undefined {
    const value = defined.get(id);
    return name || (value && nameOf(value));
  }
  return plan.output.map((attribute) => (attribute.rest ? "…" : (ofAttribute(attribute) ?? NOT_KNOWN)));
}

function ofCall({ name, detail }: Application, args: readonly string[]): string | undefined {
  if (OPERATORS.test(name)) return `(${args.join(` ${name.toUpperCase()} `)})`;
  if (/^b?round$/.test(name)) return `${name}(${args[0]}, ${args[1] ?? 0})`;
  if (/^(first|last)$/.test(name)) return `${name}(${args[0]})`;
  const isPlain =
    PLAINLY_NAMED.test(name) ||
    (name === "trim" && args.length === 1) ||
    (name === "substring" && args.length === 3);
  return isPlain ? `${name}(${detail === "distinct" ? "DISTINCT " : ""}${args.join(", ")})` : undefined;
}
