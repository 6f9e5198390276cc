import { hiveSeparator, isPlainToHive } from "../../../../../shared/engine/data/hive-text";
import type { DataType } from "../../../../../shared/engine/data/types";
import { castCell } from "../../../../../shared/engine/frames/values/casts";
import type { Cell } from "../../../../../shared/engine/frames/values/cells";
import { TYPES } from "../../../../../shared/engine/frames/values/data-types";
import { unsupported } from "../../../../machine/signals";
import type { RowRequest, ScannedRows } from "../../../../simulation/frames/readers";

/** `LazySimpleSerDe`. Spark skips no header lines of a Hive table. */
export function hiveRows({ options, fields, pieces, around, spend }: RowRequest): ScannedRows {
  const serde = options.get("serde") ?? "LazySimpleSerDe";
  if (!serde.endsWith("LazySimpleSerDe")) throw unsupported(`Reading rows through ${serde}`);
  const unmodelled = ["escape.delim", "serialization.encoding", "serialization.last.column.takes.rest"];
  const stated = unmodelled.find((name) => options.has(name));
  if (stated) throw unsupported(`Reading a table with the property ${stated}`);
  const separators = [
    separatorOf(options.get("field.delim") ?? options.get("serialization.format") ?? "1"),
    separatorOf(options.get("collection.delim") ?? options.get("colelction.delim") ?? "2"),
    separatorOf(options.get("mapkey.delim") ?? "3"),
  ] as const;
  const nullText = options.get("serialization.null.format") ?? "\\N";

  function cellOf(text: string | undefined, type: DataType, isNested: boolean): Cell | undefined {
    if (text === undefined || text === nullText) return null;
    if (type.kind === "string") return text;
    if (type.kind === "array" && !isNested) {
      const items = (text === "" ? [] : text.split(separators[1])).map((item) =>
        cellOf(item, type.element, true),
      );
      return items.includes(undefined) ? undefined : (items as Cell[]);
    }
    return isPlainToHive(text, type) && castCell(text, TYPES.string, type, { ...around, isAnsi: false });
  }

  const rows = pieces.map((piece) => Array.from(piece.lines("utf8"), (line) => line.split(separators[0])));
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

function separatorOf(written: string): string {
  const separator = hiveSeparator(written);
  if (separator === undefined) throw unsupported("Reading a table with a separator that is not ASCII");
  return separator;
}
