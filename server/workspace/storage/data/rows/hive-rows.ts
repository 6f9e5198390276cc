import {
  hiveSeparator,
  hiveSyntaxOf,
  isPlainToHive,
  isSimpleSerDe,
} from "../../../../../shared/engine/data/hive-text";
import type { DataType } from "../../../../../shared/engine/data/types";
import { castCell } from "../../../../../shared/engine/frames/values/casts";
import type { Cell } from "../../../../../shared/engine/frames/values/cells";
import { TYPES } from "../../../../../shared/engine/frames/values/data-types";
import { unsupported } from "../../../../machine/signals";
import type { RowRequest, ScannedRows } from "../../../../simulation/frames/readers";

/** `LazySimpleSerDe`. Spark skips no header lines of a Hive table. */
export function hiveRows({ options, fields, pieces, around, spend }: RowRequest): ScannedRows {
  const unmodelled = ["escape.delim", "serialization.encoding", "serialization.last.column.takes.rest"];
  const stated = unmodelled.find((name) => options.has(name));
  if (stated) throw unsupported(`Reading a table with the property ${stated}`);
  const syntax = hiveSyntaxOf(options);
  const itemSeparator = hiveSeparator(
    options.get("collection.delim") ?? options.get("colelction.delim") ?? "2",
  );
  if (!isSimpleSerDe(options)) throw unsupported(`Reading rows through ${options.get("serde")}`);
  if (!syntax || itemSeparator === undefined)
    throw unsupported("Reading a table with a separator that is not ASCII");

  const cellOf = (text: string | undefined, type: DataType, isNested: boolean): Cell | undefined => {
    if (text === undefined || text === syntax.nullValue) return null;
    if (type.kind === "string") return text;
    if (type.kind === "array" && !isNested) {
      const items = (text === "" ? [] : text.split(itemSeparator)).map((item) =>
        cellOf(item, type.element, true),
      );
      return items.includes(undefined) ? undefined : (items as Cell[]);
    }
    return isPlainToHive(text, type) && castCell(text, TYPES.string, type, { ...around, isAnsi: false });
  };

  const rows = pieces.map((piece) => Array.from(piece.lines("utf8"), (line) => line.split(syntax.sep)));
  return {
    sizes: rows.map(({ length }) => length),
    column(index) {
      const type = fields[index]?.type ?? TYPES.unknown;
      const cells = rows.flat().map((texts) => cellOf(texts[index], type, false));
      spend(cells.length);
      return { type, cells };
    },
  };
}
