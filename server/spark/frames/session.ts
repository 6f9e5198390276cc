import { MASTER } from "../../../shared/engine/cluster/context";
import { readOptional, TEXT } from "../../../shared/engine/cluster/read-setting";
import {
  joinSettings,
  NO_SETTINGS,
  overlay,
  withoutSetting,
  withSetting,
  type Setting,
  type Settings,
} from "../../../shared/engine/cluster/settings";
import { SQL_KEYS } from "../../../shared/engine/frames/conf/settings";
import type { CachedPlan } from "../../../shared/engine/frames/queries/cached-data";
import type { FrameSetting } from "../../../shared/engine/frames/queries/query";
import { eitherCached } from "../../../shared/engine/frames/queries/storing";
import { known, type Reason } from "../../../shared/engine/reason";
import { asString } from "../../machine/expecting";
import type { Cell, Doubt } from "../../machine/heap";
import { methods, NativeObject, type Method } from "../../machine/native";
import type { Invocation, Runtime } from "../../machine/runtime";
import { isUnknown, UNIT, type Value } from "../../machine/value";
import { ConfValue, launchSettings } from "../conf";
import { ContextValue, getOrCreateContext, settingsOf, someContext } from "../context";
import { GETTERS, setAll, SettingsValue } from "../settings-value";
import {
  type Catalog,
  CATALOG_IMPLEMENTATION,
  EMPTY_CATALOG,
  joinCatalogs,
  withSharedEntries,
} from "../sql/catalog";
import { stateOf } from "../state";
import { type Certainties, certaintiesOf } from "./certainties";
import { TableReads } from "./table-reads";

/** `spark.conf`. */
class RuntimeConfValue extends SettingsValue {
  readonly types = ["org.apache.spark.sql.RuntimeConfig"];

  constructor(
    private readonly owner: ContextValue,
    settings: Settings,
    runtime: Runtime,
  ) {
    super(settings, runtime);
  }

  override method(name: string): Method<never> | undefined {
    return CONF_METHODS.get(name);
  }

  protected withSetting(key: string, setting: Setting, call: Invocation): Settings {
    if (CONTEXT_KEYS.test(key)) this.owner.context.lateSettings.push({ key, origin: call.origin() });
    return withSetting(this.settings, key, setting);
  }
}

/** Settings that only a new SparkContext reads. */
const CONTEXT_KEYS =
  /^spark\.(master|default\.parallelism|executor\.(instances|cores)|task\.cpus|cores\.max)$/;

const CONF_METHODS = methods<SettingsValue>({
  ...GETTERS,
  "set(key, value)": (self, [key, value], call) => (self.set(key, value, call), UNIT),
  "unset(key)": (self, [key], { runtime }) => (
    self.replace(withoutSetting(self.settings, asString(key)), runtime),
    UNIT
  ),
});

/** A SparkSession, an SQLContext or a HiveContext. */
export class SessionValue extends NativeObject {
  readonly tableReads: TableReads;
  readonly certainties: Certainties;
  hasStream = false;
  readonly types = [
    "org.apache.spark.sql.SparkSession",
    "org.apache.spark.sql.SQLContext",
    "org.apache.spark.sql.hive.HiveContext",
  ];
  override readonly listsEveryMutator = true;
  readonly conf: SettingsValue;
  readonly catalog: Cell<Catalog>;
  readonly cached: Cell<readonly CachedPlan[]>;
  /** What RESET goes back to. */
  readonly initial: Settings;
  /** Those that `newSession` has made of one another. They share tables and caches, but not temporary views. */
  private readonly family: SessionValue[];

  constructor(
    readonly owner: ContextValue,
    own: Settings,
    runtime: Runtime,
    sibling?: SessionValue,
  ) {
    super();
    const { heap } = runtime;
    this.initial = sibling?.initial ?? overlay(owner.context.settings, own);
    this.conf = new RuntimeConfValue(owner, this.initial, runtime);
    this.tableReads = sibling?.tableReads ?? new TableReads();
    this.certainties = certaintiesOf(runtime);
    this.family = sibling?.family ?? [];
    this.family.push(this);
    this.catalog = heap.cell<Catalog>(
      sibling ? withSharedEntries(EMPTY_CATALOG, sibling.catalog.content) : EMPTY_CATALOG,
      {
        join: joinCatalogs,
        forget: (content, doubt) => (content.doubt ? content : { ...content, doubt }),
      },
    );
    this.cached =
      sibling?.cached ??
      heap.cell<readonly CachedPlan[]>([], {
        join: (first, second, { reason, repeats }) => eitherCached(first, second, reason, repeats),
        forget: (content) => content,
      });
  }

  get setting(): FrameSetting {
    return { context: this.owner.context, settings: this.conf.settings, cached: this.cached.content };
  }

  changeCatalog(changed: Catalog, { heap }: Runtime): void {
    for (const { catalog } of this.family)
      heap.write(catalog, catalog === this.catalog ? changed : withSharedEntries(catalog.content, changed));
  }

  /** Of a read or a write that names none. */
  get defaultFormat(): string {
    return this.conf.get(SQL_KEYS.defaultSource.name) ?? SQL_KEYS.defaultSource.fallback;
  }

  override method(name: string): Method<never> | undefined {
    return this.owner.api.session.get(name);
  }

  override join(other: Value, doubt: Doubt, runtime: Runtime): Value | undefined {
    if (!(other instanceof SessionValue)) return other === null ? this : undefined;
    const owner = runtime.join(this.owner, other.owner, doubt);
    const settings = joinSettings(this.conf.settings, other.conf.settings, doubt.reason);
    const catalog = joinCatalogs(this.catalog.content, other.catalog.content, doubt);
    if (owner === this.owner && settings === this.conf.settings && catalog === this.catalog.content)
      return this;
    if (!(owner instanceof ContextValue)) return undefined;
    const joined = new SessionValue(owner, settings, runtime);
    joined.changeCatalog(catalog, runtime);
    return joined;
  }

  override blank(reason: Reason, runtime: Runtime): Value {
    const owner = this.owner.blank(reason, runtime);
    return owner === this.owner ? this : new SessionValue(owner as ContextValue, NO_SETTINGS, runtime);
  }

  override escape(reason: Reason, runtime: Runtime): void {
    this.conf.escape(reason, runtime);
    runtime.heap.forget(this.catalog, reason);
    this.owner.escape(reason, runtime);
    stateOf(runtime).noteQueryMayRun();
  }
}

/** The live session, or else one on a context that comes from out of sight. */
export function someSession(reason: Reason, runtime: Runtime): SessionValue {
  const active = stateOf(runtime).session.content;
  if (active instanceof SessionValue) return active;
  const session = new SessionValue(someContext(reason, runtime), NO_SETTINGS, runtime);
  // All the parameters of one function share their session.
  if (active === null && reason.cause?.kind === "parameter")
    runtime.heap.write(stateOf(runtime).session, session);
  return session;
}

export function openSession(owner: ContextValue, own: Settings, { runtime }: Invocation): SessionValue {
  const { session } = stateOf(runtime);
  const active = session.content;
  if (active instanceof SessionValue && active.owner === owner) {
    active.conf.replace(overlay(active.conf.settings, own), runtime);
    return active;
  }
  const opened = new SessionValue(
    owner,
    isUnknown(active) ? { ...own, others: active.reason } : own,
    runtime,
  );
  runtime.heap.write(session, opened);
  return opened;
}

export class BuilderValue extends SettingsValue {
  readonly types = ["org.apache.spark.sql.SparkSession.Builder"];

  override method(name: string): Method<never> | undefined {
    return BUILDER_METHODS.get(name);
  }

  protected withSetting(key: string, setting: Setting): Settings {
    return withSetting(this.settings, key, setting);
  }

  override fallback(): Value {
    return this;
  }
}

export function getOrCreateSession(own: Settings, call: Invocation): SessionValue {
  const wasLive = stateOf(call.runtime).context.content;
  const owner = getOrCreateContext(overlay(launchSettings(call.runtime), own), call);
  for (const [key, { source, value }] of wasLive === owner ? own.entries : []) {
    const before = readOptional(owner.context.settings, { name: key, type: TEXT });
    const isChange = value.kind === "known" && before.kind === "known" && before.value?.value !== value.value;
    if (isChange && CONTEXT_KEYS.test(key) && source.kind === "code")
      owner.context.lateSettings.push({ key, origin: source.origin });
  }
  return openSession(owner, own, call);
}

/** Spark 4's `create`. It leaves a live session as it is, and shares only its context. */
export function createSession(own: Settings, call: Invocation): SessionValue {
  const active = stateOf(call.runtime).session.content;
  return active instanceof SessionValue
    ? new SessionValue(active.owner, own, call.runtime)
    : getOrCreateSession(own, call);
}

export const WITH_HIVE: Settings = withSetting(NO_SETTINGS, CATALOG_IMPLEMENTATION, {
  value: known("hive"),
  source: { kind: "default" },
});

const BUILDER_METHODS = methods<BuilderValue>({
  "master(master)": (self, [master], call) => self.set(MASTER, master, call),
  "appName(name)": (self) => self,
  "withExtensions(f)": (self, _, call) => self.set("spark.sql.extensions", "the job's own", call),
  "config(key|conf|map, value?)": (self, [key, value], call) => {
    if (value !== undefined) return self.set(key, value, call);
    if (!(key instanceof ConfValue) && !isUnknown(key)) return setAll(self, key, call);
    return self.replace(overlay(self.settings, settingsOf(key, call.runtime)), call.runtime);
  },
  enableHiveSupport: (self, _, { runtime }) => self.replace(overlay(self.settings, WITH_HIVE), runtime),
  getOrCreate: (self, _, call) => getOrCreateSession(self.settings, call),
  create: (self, _, call) => createSession(self.settings, call),
});

export const UNSEEN_SESSION: Reason = {
  text: "The SparkSession is made out of sight",
  label: "unknown session",
};
