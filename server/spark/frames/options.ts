import { readOptional, TEXT } from "../../../shared/engine/cluster/read-setting";
import {
  NO_SETTINGS,
  withSetting,
  type Setting,
  type Settings,
} from "../../../shared/engine/cluster/settings";
import { attempt, known, need, unknown, type Maybe, type Reason } from "../../../shared/engine/reason";
import type { Declarations } from "../../machine/native";
import type { Runtime } from "../../machine/runtime";
import { setAll, SettingsValue } from "../settings-value";
import { stateOf } from "../state";

/** A DataFrameReader or a DataFrameWriter. Its format and the like are kept among its options. */
export abstract class OptionsValue extends SettingsValue {
  constructor(runtime: Runtime) {
    super(NO_SETTINGS, runtime);
  }

  /** By its name in lower case. */
  readonly option = (name: string): Maybe<string | undefined> =>
    attempt(() => need(readOptional(this.settings, { name, type: TEXT }))?.value);

  /** Those that the job has given as options. Undefined where some are not known. */
  get options(): ReadonlyMap<string, string> | undefined {
    const given = [...this.settings.entries].filter(([key]) => !key.startsWith(" "));
    const found = given.flatMap(([key, { value }]) =>
      value.kind === "known" ? [[key, value.value] as const] : [],
    );
    return found.length === given.length && !this.settings.others ? new Map(found) : undefined;
  }

  get knownOptions(): Maybe<ReadonlyMap<string, string>> {
    const { options, settings } = this;
    const open = [...settings.entries].find(
      ([key, { value }]) => !key.startsWith(" ") && value.kind === "unknown",
    )?.[1].value;
    if (options) return known(options);
    return open?.kind === "unknown"
      ? open
      : unknown(settings.others ?? { text: "Some options are not known", label: "unknown options" });
  }

  protected withSetting(key: string, setting: Setting): Settings {
    return withSetting(this.settings, key.toLowerCase(), setting);
  }
}

/** Code that is not understood may start the write. */
export abstract class WriteOptionsValue extends OptionsValue {
  override escape(reason: Reason, runtime: Runtime): void {
    super.escape(reason, runtime);
    stateOf(runtime).noteQueryMayRun();
  }
}

export const FORMAT = " format";

export const OPTION_METHODS: Declarations<OptionsValue> = {
  "format(source)": (self, [format], call) => self.set(FORMAT, format, call),
  "option(key, value)": (self, [key, value], call) => self.set(key, value, call),
  "options(options)": (self, [pairs], call) => setAll(self, pairs, call),
};
