import { unsupported } from "../../../../machine/signals";
import type { RowReader } from "../../../../simulation/frames/readers";
import { csvRows } from "./csv-rows";
import { hiveRows } from "./hive-rows";
import { jsonRows } from "./json-rows";
import { parquetRows } from "./parquet-rows";

/** Every row of a scan, for a local run. */
export const readRows: RowReader = (request) => {
  const { format, syntax, isWholeText } = request.reading;
  if (format === "parquet") return parquetRows(request);
  if (format === "hive" || syntax?.format === "hive") return hiveRows(request);
  if (syntax?.format === "csv") return csvRows(request, syntax);
  if (syntax?.format === "json") return jsonRows(request, syntax);
  if (!syntax) throw unsupported(`Reading the rows of ${format === "orc" ? "ORC" : format} files`);
  const texts = request.pieces.map((piece) =>
    isWholeText ? [piece.text()] : [...piece.lines("utf8", syntax.lineSep)],
  );
  return {
    sizes: texts.map(({ length }) => length),
    column: () => ({ type: { kind: "string" }, cells: texts.flat() }),
  };
};
