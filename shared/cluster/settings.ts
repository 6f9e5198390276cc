import type { Maybe, Reason, Source } from "../reason";

/** Spark's or Hadoop's configuration at one point of a job. */
export interface Settings {
  readonly entries: ReadonlyMap<string, Setting>;
  /** Set when code that was not understood may have set keys that `entries` lacks. */
  readonly others?: Reason;
}

export interface Setting {
  readonly value: Maybe<string>;
  readonly source: Source;
}

export const NO_SETTINGS: Settings = { entries: new Map() };

export function withSetting(settings: Settings, key: string, setting: Setting): Settings {
  return { ...settings, entries: new Map(settings.entries).set(key, setting) };
}
