import { readOptional, TEXT } from "../../../cluster/read-setting";
import type { SqlConf } from "../../conf/settings";
import { DAY_MILLISECONDS } from "../../../data/looks";

/** In milliseconds since 1970. */
export interface Instants {
  readonly earliest: number;
  readonly latest: number;
  readonly likely: number;
}

const HOUR = 3_600_000;
const TIME_ZONE = { name: "spark.sql.session.timeZone", type: TEXT };

/** What a time on the session's clock may stand for. Where the job sets no zone, UTC is the likely one. */
export function instantsOf(clock: number, { settings }: SqlConf): Instants {
  const zone = readOptional(settings, TIME_ZONE);
  const offsetAt = zone.kind === "known" && zone.value && offsetsIn(zone.value.value.trim());
  if (!offsetAt) return { earliest: clock - 14 * HOUR, latest: clock + 12 * HOUR, likely: clock };
  // Around a change of the clocks, either offset may hold.
  const [before, after] = [
    clock - offsetAt(clock - DAY_MILLISECONDS),
    clock - offsetAt(clock + DAY_MILLISECONDS),
  ];
  return {
    earliest: Math.min(before, after),
    latest: Math.max(before, after),
    likely: clock - offsetAt(before),
  };
}

function offsetsIn(zone: string): ((instant: number) => number) | undefined {
  const fixed = offsetOf(zone);
  if (fixed !== undefined) return () => fixed;
  // Java reads abbreviations such as "IST" in its own way.
  if (!zone.includes("/")) return undefined;
  try {
    const format = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
    return (instant) =>
      offsetOf(format.formatToParts(instant).find(({ type }) => type === "timeZoneName")?.value ?? "") ?? NaN;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function offsetOf(text: string): number | undefined {
  const match = /^(?:UTC|GMT|Z)?(?:([+-])(\d\d?)(?::?(\d\d))?(?::(\d\d))?)?$/.exec(text);
  if (!match || text === "") return undefined;
  const [, sign, hours = 0, minutes = 0, seconds = 0] = match;
  return (sign === "-" ? -1000 : 1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}
