// pandas is not modelled, and may change a table in place. So its rows are only estimated, from where they came.
import type { FileEntry } from "../../../../shared/engine/files/file-view";
import { maybe } from "../../../machine/expecting";
import type { Unknown, Value } from "../../../machine/value";
import { ASSUMED_LINE_BYTES } from "../../../spark/frames/local-data";
import { DictValue } from "../library/dict";
import { ListValue } from "../library/list";
import type { Call } from "../library/object";
import { statusOf } from "../stdlib/disk";

export function isPandas({ reason }: Unknown): boolean {
  return /^(pandas|The result of toPandas)\b/.test(reason.text);
}

export function likelyRowsOf(
  called: string,
  [data]: readonly Value[],
  { runtime }: Call,
): number | undefined {
  if (data === undefined || !/^pandas\.(DataFrame|read_csv|read_table)$/.test(called)) return undefined;
  const rows = maybe(() =>
    called.endsWith("DataFrame") ? lengthOf(data) : linesIn(statusOf(data, runtime)),
  );
  return (rows.kind === "known" && Math.ceil(rows.value)) || undefined;
}

/** Of a list of rows, or a dict of columns. */
function lengthOf(data: Value): number {
  const list = data instanceof DictValue ? data.contents().find((each) => each instanceof ListValue) : data;
  return list instanceof ListValue ? list.items.length : NaN;
}

function linesIn(entry: FileEntry | undefined): number {
  return entry?.kind === "file" ? entry.size / ASSUMED_LINE_BYTES : NaN;
}
