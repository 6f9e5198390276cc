import { resolve } from "../../../../shared/engine/frames/analyser/resolve";
import type { Surroundings } from "../../../../shared/engine/frames/analyser/select";
import { evaluateAlone } from "../../../../shared/engine/frames/logical/evaluate";
import { castDatum } from "../../../../shared/engine/frames/values/casts";
import { isNumber, TYPES } from "../../../../shared/engine/frames/values/data-types";
import { giveUp } from "../../../../shared/engine/reason";
import { expression } from "./expressions";
import { unsupportedSql, type Grammar } from "./grammar";
import { GAP } from "./tokens";

const [BY_VERSION, BY_TIME] = [
  ["version", "system_version"],
  ["timestamp", "system_time"],
].map((nouns) => nouns.flatMap((noun) => [`for ${noun} as of`, `${noun} as of`])) as [string[], string[]];

/** VERSION AS OF or TIMESTAMP AS OF, as the option of a read that means the same. */
export function timeTravel(
  grammar: Grammar,
): ((around: Surroundings) => ReadonlyMap<string, string>) | undefined {
  const { cursor, gap } = grammar;
  const option = (name: string, text: string): Map<string, string> =>
    text.includes(GAP) ? giveUp(gap) : new Map([[name, text]]);
  if (cursor.take(...BY_VERSION)) {
    // As written, since a double does not hold the id of a snapshot.
    const { text } = cursor.next();
    return () => option("versionasof", text);
  }
  if (!cursor.take(...BY_TIME)) return undefined;
  const written = expression(grammar);
  return ({ conf }) => {
    const time = resolve(written, { conf, attributes: [] });
    const value = evaluateAlone(time);
    const text =
      isNumber(time.type) && typeof value === "number"
        ? new Date(value * 1000).toJSON()
        : castDatum(value, time.type, TYPES.string);
    if (typeof text === "string") return option("timestampasof", text);
    return giveUp(
      (time.kind === "literal" && time.reason) ||
        unsupportedSql("Travel to a time that is not a plain constant"),
    );
  };
}
