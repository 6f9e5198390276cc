import { openReason, TRUE, type Attribute } from "../logical/expression";
import { resolved, type Column } from "./column";

/** `SubstituteUnresolvedOrdinals`: a number, bare or with a direction, stands for the column at that position. */
export function atPosition(item: Column, output: readonly Attribute[]): Column {
  if (item.kind === "function" && /^(asc|desc)(_|$)/.test(item.name))
    return { ...item, args: item.args.map((arg) => atPosition(arg, output)) };
  const number = item.kind === "resolved" ? item.expression : undefined;
  if (number?.kind !== "literal" || number.type.kind !== "int" || typeof number.value !== "number")
    return item;
  const reason = openReason(output.slice(0, number.value));
  return reason ? { kind: "unknown", of: "names", reason } : resolved(output[number.value - 1] ?? TRUE);
}
