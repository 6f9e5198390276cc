import { castInto } from "../../../shared/engine/frames/analyser/coercion";
import { applied, resolved, STAR, type Column } from "../../../shared/engine/frames/analyser/column";
import { withColumns } from "../../../shared/engine/frames/analyser/columns";
import { findName, resolve, resolveAll } from "../../../shared/engine/frames/analyser/resolve";
import { where } from "../../../shared/engine/frames/analyser/rows";
import { scopeOf } from "../../../shared/engine/frames/analyser/select";
import {
  constant,
  openReason,
  passed,
  unknownConstant,
} from "../../../shared/engine/frames/logical/expression";
import { opaque, unseen } from "../../../shared/engine/frames/logical/expression-walks";
import { project, type Plan } from "../../../shared/engine/frames/logical/plan";
import { isFloating, isNumber, isSameType, TYPES } from "../../../shared/engine/frames/values/data-types";
import { asPair, asString, maybe } from "../../machine/expecting";
import { hasKind, type Value } from "../../machine/value";
import { dialectOf } from "../state";
import { columnsOf, operandOf } from "./column";
import { literalOf } from "./constants";
import { frameHelper, type FrameValue } from "./frame-value";

/** `df.na`. */
export function missingValues(self: FrameValue): Value {
  const { plan: input, around } = self;
  return frameHelper(["org.apache.spark.sql.DataFrameNaFunctions"], {
    "drop(how|minNonNulls|cols?, cols?)": (_, [first, second], call) =>
      self.derive(() => {
        const isRule = typeof first === "string" || typeof first === "number";
        const names = isRule ? second : first;
        const columns = resolveAll(
          names === undefined ? [STAR] : columnsOf([names], call),
          scopeOf(input, around),
        );
        const least =
          typeof first === "number" ? first : isRule && first.toLowerCase() === "all" ? 1 : columns.length;
        return where(
          input,
          applied("atleastnnonnulls", resolved(constant(least, TYPES.int)), ...columns.map(resolved)),
          around,
        );
      }, call),
    "fill(value|valueMap, cols?)": (_, [value, names], call) => {
      const filling = (fill: Value, name: Value): [Value, Column] => [name, operandOf(fill, call)];
      const dialect = dialectOf(call.runtime);
      const isMap = hasKind(value, "native");
      const listed = isMap
        ? [...dialect.elementsOf(value)].map(asPair).map(([name, fill]) => filling(fill, name))
        : names === undefined
          ? undefined
          : dialect.itemsOf(names).map((name) => filling(value, name));
      return self.derive(
        () =>
          withFills(listed?.map(([name, fill]) => [asString(name), fill]) ?? operandOf(value, call), isMap),
        call,
      );
    },
    "replace(col|cols, replacement)": (_, [names, replacement], call) => {
      const columns = columnsOf([names], call);
      const listed = columns.every((each) => each.kind === "name")
        ? columns.map(({ path }) => path.join("."))
        : undefined;
      const some = resolved(
        unknownConstant(TYPES.unknown, undefined, literalOf(replacement, call.runtime).id),
      );
      const replaced = self.derive(() => withFills(listed?.map((name) => [name, some]) ?? some, true), call);
      const pairs = maybe(() => dialectOf(call.runtime).itemsOf(replacement).length);
      // With nothing to replace, it gives the DataFrame back.
      return listed?.length && pairs.kind === "known" && pairs.value > 0
        ? replaced
        : replaced.sharingPlanOf(self);
    },
  });

  /** Unless `isCast`, a constant fills only the columns of its own kind. */
  function withFills(fills: Column | readonly (readonly [string, Column])[], isCast: boolean): Plan {
    const scope = scopeOf(input, around);
    const listed =
      "kind" in fills
        ? input.output.filter(({ rest }) => !rest).map(({ name }) => [name, fills] as const)
        : fills;
    const changes = listed.flatMap(([name, written]) => {
      const [column, fill] = [findName([name], scope), resolve(written, scope)];
      if (!column) return [];
      const isOpen = column.type.kind === "unknown" || fill.type.kind === "unknown";
      const fits =
        isCast || isSameType(column.type, fill.type) || (isNumber(column.type) && isNumber(fill.type));
      const hasNaN = isFloating(column.type);
      const present = hasNaN
        ? applied("nanvl", resolved(column), resolved(constant(null, column.type)))
        : resolved(column);
      const value: Column = isOpen
        ? resolved(opaque("lambda", [column, fill], column.type, "fill"))
        : applied("coalesce", present, resolved(castInto(fill, column.type)));
      return isOpen || (fits && (column.nullable || hasNaN)) ? [[name, value] as const] : [];
    });
    const filled = withColumns(input, changes, around);
    if (!("kind" in fills) || !openReason(input.output)) return filled;
    return project(
      filled,
      filled.output.map((each) =>
        each.rest
          ? {
              attribute: each,
              value: { ...unseen([each], each.rest.reason), name: "names" },
            }
          : passed(each),
      ),
    );
  }
}
