import { contextFailure, datasetFailure } from "../../shared/advice/failures";
import { adviseOnAction, adviseOnStep, coalescedTo } from "../../shared/advice/lineage";
import { adviseOnRead } from "../../shared/advice/reads";
import {
  RULES,
  SEVERITIES,
  type Advice,
  type RuleId,
  type RuleLevels,
  type Severity,
} from "../../shared/advice/rules";
import type { Dataset } from "../../shared/plan";
import type { FileAnalysis, Observed } from "../analysis/file-analysis";
import { isIgnored } from "../directives/directive";
import type { CallSite } from "../scala/runtime/runtime";
import type { Span } from "../scala/syntax/ast";
import { argumentOf } from "./edits";

export interface Finding {
  readonly rule: RuleId;
  readonly severity: Severity;
  readonly message: string;
  readonly span: Span;
  readonly line: number;
}

export interface CheckOptions {
  readonly rules?: RuleLevels;
  readonly maxTasks?: number;
}

/** What the rules find in a file, in the order of its text. */
export function findingsOf(analysis: FileAnalysis, { rules = {}, maxTasks }: CheckOptions = {}): Finding[] {
  const { file, contexts, datasets, actions, settings } = analysis;
  const late = new Set(analysis.lateSettings.map(({ key, origin }) => `${origin.line} ${key}`));
  const merged = new Set(
    datasets.flatMap(({ results }) =>
      results.flatMap((each) => (coalescedTo(each) === undefined ? [] : each.parents)),
    ),
  );
  const found = [
    ...contexts.flatMap((each) => advised(each, contextFailure)),
    ...datasets.flatMap((each) => advised(each, (dataset) => adviseOnDataset(dataset, each.site, merged))),
    ...actions.flatMap((each) => advised(each, (action) => adviseOnAction(action, maxTasks))),
    ...settings.flatMap((each) =>
      advised(each, (key) =>
        adviseOnSetting(key, late.has(`${file.lineAt(each.site.nameSpan.start)} ${key}`)),
      ),
    ),
  ];
  return found
    .flatMap(({ advice: { rule, message, atMost = "error" }, site }): Finding[] => {
      const level = rules[rule] ?? RULES[rule].severity;
      const line = file.lineAt(site.nameSpan.start);
      if (level === "off" || [line, file.lineAt(site.node.start)].some((each) => isIgnored(file, each, rule)))
        return [];
      const severity = SEVERITIES.indexOf(level) > SEVERITIES.indexOf(atMost) ? atMost : level;
      return [{ rule, severity, message, span: site.nameSpan, line }];
    })
    .sort((first, second) => first.span.start - second.span.start);
}

const MOST_CHECKED_RESULTS = 200;

/** A call that is reached several times gets each rule's first finding. */
function advised<T>(
  { site, results }: Observed<T>,
  advise: (result: T) => Advice[],
): { advice: Advice; site: CallSite }[] {
  const all = results.slice(0, MOST_CHECKED_RESULTS).flatMap(advise);
  return all
    .filter(({ rule }, index) => all.findIndex((each) => each.rule === rule) === index)
    .map((advice) => ({ advice, site }));
}

function adviseOnDataset(dataset: Dataset, site: CallSite, merged: ReadonlySet<Dataset>): Advice[] {
  const { op, origin } = dataset;
  // A helper that hands a dataset on has nothing to fix, unless it is in another file.
  if (
    op !== site.op ||
    origin.path !== site.file.path ||
    origin.line !== site.file.lineAt(site.nameSpan.start)
  ) {
    return origin.path === site.file.path ? [] : datasetFailure(dataset, false);
  }
  const last = site.node.kind === "call" ? site.node.lists[0]?.arguments.at(-1)?.value : undefined;
  const isLiteral = last?.kind === "literal" && last.type === "int";

  const onRead = adviseOnRead(dataset, argumentOf(site, "minPartitions", 1) !== undefined).filter(
    ({ rule }) => rule !== "small-files" || !merged.has(dataset),
  );
  return [...datasetFailure(dataset, isLiteral), ...onRead, ...adviseOnStep(dataset)];
}

function adviseOnSetting(key: string, isLate: boolean): Advice[] {
  if (key.endsWith("hive.input.format")) {
    return [
      {
        rule: "hive-input-format-ignored",
        message:
          "Spark does not read hive.input.format: it plans a table's splits with the table's own InputFormat, and merges no small files",
      },
    ];
  }
  return isLate
    ? [{ rule: "late-setting", message: `${key} is set after the SparkContext exists, which never sees it` }]
    : [];
}
