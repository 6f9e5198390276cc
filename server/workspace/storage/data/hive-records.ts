import type { HiveSyntax } from "../../../../shared/engine/files/file-data";
import { noteCell } from "./csv-records";
import type { RecordReader, TextTable } from "./text-table";

/** Every line is a row, an empty one too, and nothing is quoted. */
export function hiveReader({ sep, nullValue }: HiveSyntax, table: TextTable): RecordReader {
  return {
    take(line) {
      const cells = line.split(sep).map((cell) => (cell === nullValue ? null : cell));
      for (const [index, cell] of cells.entries()) {
        const column = table.column(index);
        if (cell !== null && !column.add(cell, Buffer.byteLength(cell))) noteCell(column.shape, cell);
      }
      table.endRow(cells);
      return true;
    },
  };
}
