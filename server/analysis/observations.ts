import type { Action, Context, Dataset } from "../../shared/plan";
import type { Reason } from "../../shared/reason";
import type { Observer } from "../scala/evaluator/evaluator";
import type { Callable } from "../scala/evaluator/scope";
import type { NativeObject } from "../scala/runtime/native";
import type { CallSite } from "../scala/runtime/runtime";
import type { ClassDefinition, DefDefinition, Expression, SourceFile, Statement } from "../scala/syntax/ast";
import { DatasetValue } from "../spark/host";
import type { FileAnalysis } from "./file-analysis";

interface Entry<T> {
  readonly site: CallSite;
  readonly results: T[];
  name?: string;
}

/** Gathers what the calls of one file give, however often they are reached. */
export class Observations implements Observer {
  readonly reached = new Set<DefDefinition | ClassDefinition>();
  readonly localDefs = new Map<DefDefinition, Callable>();
  readonly problems: Reason[] = [];
  /** Each dataset as a Scala value, in the order in which they were made. */
  readonly values = new Map<Dataset, DatasetValue>();
  isMuted = false;
  private readonly everyContext = new Set<Context>();
  private readonly contexts = new Map<object, Entry<Context>>();
  private readonly datasets = new Map<object, Entry<Dataset>>();
  private readonly settings = new Map<object, Entry<string>>();
  private readonly actions = new Map<object, Entry<Action>>();

  constructor(
    private readonly file: SourceFile,
    private readonly onDataset?: (value: DatasetValue) => void,
  ) {}

  called(site: CallSite, result: NativeObject): void {
    if (!(result instanceof DatasetValue)) return;
    this.values.set(result.dataset, result);
    this.onDataset?.(result);

    this.add(this.datasets, site, result.dataset);
  }

  bound(name: string, value: NativeObject, expression: Expression, file: SourceFile): void {
    if (!(value instanceof DatasetValue) || file !== this.file || this.isMuted || name.includes("$")) return;
    this.values.set(value.dataset, value);
    this.onDataset?.(value);
    const tail = this.datasets.get(tailOf(expression));
    if (tail?.results.at(-1) === value.dataset && (tail.name ?? name) === name) {
      tail.name = name;
      return;
    }
    // The value of an `if`, of another name, or of one part of a pattern.
    const op =
      expression.kind === "identifier" || expression.kind === "select"
        ? expression.name
        : expression.kind === "call"
          ? name
          : expression.kind;
    const node = { kind: "identifier", name: op, start: expression.start, end: expression.end } as const;
    const nameSpan = { start: expression.start, end: Math.min(expression.end, expression.start + op.length) };
    const key =
      [...this.datasets].find(
        ([, entry]) => entry.name === name && entry.site.node.start === node.start && entry.site.op === op,
      )?.[0] ?? node;
    this.add(this.datasets, { file, node, op, nameSpan }, value.dataset, key).name = name;
  }

  contextCreated(context: Context, site: CallSite): void {
    this.everyContext.add(context);
    this.add(this.contexts, site, context);
  }

  settingMade(key: string, site: CallSite): void {
    this.add(this.settings, site, key);
  }

  actionRun(action: Action, site: CallSite): void {
    this.add(this.actions, site, action);
  }

  entered(definition: DefDefinition | ClassDefinition): void {
    this.reached.add(definition);
  }

  declaredLocally(callable: Callable): void {
    if (callable.definition && !this.reached.has(callable.definition))
      this.localDefs.set(callable.definition, callable);
  }

  failed(reason: Reason): void {
    if (!this.problems.some(({ text }) => text === reason.text)) this.problems.push(reason);
  }

  /** After a run that was cut short, a call that was reached several times may have had other results to come. */
  dropRepeated(): void {
    for (const entries of [this.datasets, this.actions]) {
      for (const [key, { results }] of entries) if (results.length > 1) entries.delete(key);
    }
  }

  lists(): Pick<
    FileAnalysis,
    "contexts" | "datasets" | "actions" | "settings" | "lateSettings" | "problems"
  > {
    return {
      contexts: inOrder(this.contexts),
      datasets: inOrder(this.datasets),
      actions: inOrder(this.actions),
      settings: inOrder(this.settings),
      lateSettings: [...this.everyContext]
        .flatMap((context) => context.lateSettings)
        .filter(({ origin }) => origin.path === this.file.path),
      problems: this.problems,
    };
  }

  private add<T>(
    entries: Map<object, Entry<T>>,
    site: CallSite,
    result: T,
    key: object = site.node,
  ): Entry<T> {
    const entry = entries.get(key) ?? { site, results: [] };
    if (site.file !== this.file || this.isMuted) return entry;
    if (entry.results.at(-1) !== result) entry.results.push(result);
    entries.set(key, entry);
    return entry;
  }
}

function tailOf(node: Statement): Statement {
  const inner =
    node.kind === "block" ? node.statements.at(-1) : node.kind === "ascription" ? node.value : undefined;
  return inner ? tailOf(inner) : node;
}

function inOrder<T>(entries: ReadonlyMap<object, Entry<T>>): Entry<T>[] {
  return [...entries.values()].sort(
    (first, second) => first.site.nameSpan.start - second.site.nameSpan.start,
  );
}
