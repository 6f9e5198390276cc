import type { Field, Schema } from "../../../../shared/engine/data/types";
import { TYPES } from "../../../../shared/engine/frames/values/data-types";
import type { Cursor } from "./tokens";
import { dataType } from "./types";

/** What follows the columns of Hive's TRANSFORM, MAP or REDUCE. It gives the columns that the script writes. */
export function scriptClause(cursor: Cursor): Schema {
  skipFormat(cursor);
  cursor.expect("using");
  cursor.string();
  const field = (): Field => ({
    name: cursor.name(),
    type:
      cursor.seesName() && !cursor.sees("from", "row format", "recordreader")
        ? dataType(cursor)
        : TYPES.string,
  });
  const listed = cursor.take("as") && (cursor.sees("(") ? cursor.tuple(field) : cursor.list(field));
  skipFormat(cursor);
  return { fields: listed || ["key", "value"].map((name) => ({ name, type: TYPES.string })) };
}

function skipFormat(cursor: Cursor): void {
  if (!cursor.sees("row format", "recordwriter", "recordreader")) return;
  while (!cursor.isAtEnd && !cursor.sees("using", "from", ")")) cursor.skip();
}
