import { sameCount, type Count } from "../../shared/engine/count";
import type { Action, Dataset } from "../../shared/engine/dataset";
import type { Block, Explained, Explanation } from "../../shared/engine/explanation";
import { formatCount, formatNumber, plural } from "../../shared/engine/format";
import type { Context } from "../../shared/engine/plan";
import { isSameReason, seenFrom } from "../../shared/engine/reason";
import {
  isMadeAt,
  type FileAnalysis,
  type Observed,
  type ObservedDataset,
  type Query,
} from "../analysis/file-analysis";
import { describeAssumed } from "../machine/assumptions";
import { isSameSpan, type Span } from "../source/span";
import { overall } from "./report";
import { explainSameAs, parameterBehind, sameAs } from "./same-as";

/** Which calls get a hint. Every call has a hover. */
export type HintLevel = "all" | "default" | "quiet" | "off";

/** A place in a file with something to say. Its words are worked out only when asked for. */
export interface Annotation extends Explained {
  readonly about: "context" | "dataset" | "action";
  /** What to point at for the hover. */
  readonly nameSpan: Span;
  /** Where the hint goes. */
  readonly offset: number;
  /** The quietest level that shows the hint, or `never`. */
  readonly shownFrom: Exclude<HintLevel, "off"> | "never";
}

const LEVELS: readonly (HintLevel | "never")[] = ["off", "quiet", "default", "all", "never"];
const MOST_LISTED_COUNTS = 4;
const MOST_EXPLAINED_RESULTS = 10;

/** One annotation for each context, dataset, action and query of a file. */
export function annotate(analysis: FileAnalysis): Annotation[] {
  const byDataset = firstObservations(analysis.datasets);
  return [
    ...analysis.contexts.map((context) => contextAnnotation(context)),
    ...analysis.datasets.map((dataset) => datasetAnnotation(dataset, byDataset)),
    ...analysis.actions.map((action) => actionAnnotation(action, byDataset)),
    ...analysis.queries.map(queryAnnotation),
  ].sort((first, second) => first.offset - second.offset);
}

export function isShown(annotation: Annotation, level: HintLevel): boolean {
  return LEVELS.indexOf(annotation.shownFrom) <= LEVELS.indexOf(level);
}

/** For each dataset, the call of this file that made it. Others that give it only hand it on. */
type Observations = ReadonlyMap<Dataset, ObservedDataset>;

function firstObservations(datasets: readonly ObservedDataset[]): Observations {
  const byDataset = new Map<Dataset, ObservedDataset>();
  for (const observed of datasets) {
    for (const result of observed.results) {
      if (!byDataset.has(result) || isMadeAt(result, observed.site)) byDataset.set(result, observed);
    }
  }
  return byDataset;
}

function contextAnnotation(observed: Observed<Context>): Annotation {
  const parallelism = (context: Context): Count => context.defaultParallelism;
  return annotation(observed, "quiet", parallelism, "default partition");
}

function datasetAnnotation(observed: ObservedDataset, byDataset: Observations): Annotation {
  const levels = observed.results.map((dataset) => datasetLevel(dataset, observed, byDataset));
  const quietest = LEVELS.find((level) => levels.some((each) => each === level)) ?? "never";
  const partitions = (dataset: Dataset): Count => dataset.partitions;
  const own = annotation(observed, quietest as Annotation["shownFrom"], partitions, "partition");
  const parameter = sameAs(observed);
  if (parameter === undefined) return own;
  return {
    ...own,
    shownFrom: observed.name === undefined ? own.shownFrom : "default",
    label: () => `same as ${parameter}`,
    explain: () => explainSameAs(parameter, own.explain()),
  };
}

function datasetLevel(
  dataset: Dataset,
  at: ObservedDataset,
  byDataset: Observations,
): Annotation["shownFrom"] {
  const count = dataset.partitions;
  if (isLoading(count)) return "never";
  const handedOn = byDataset.get(dataset) !== at;
  if (count.kind === "unknown") {
    const leavesParameter = !parameterBehind(dataset) && dataset.parents.some(parameterBehind);
    if (handedOn || (!leavesParameter && isFlagged(count, dataset.parents, byDataset))) return "all";
    return count.reason.cause?.kind === "failure" ? "quiet" : "default";
  }
  if (!handedOn && isNews(dataset)) return "quiet";
  // A helper's result is news where it is called, even if the helper is in this file.
  const { receiver } = at.site;
  const isReceiver = (made?: ObservedDataset): boolean =>
    !!made && !!receiver && isSameSpan(made.site.span, receiver);
  const fromHelper = handedOn && !at.results.every((result) => isReceiver(byDataset.get(result)));
  return at.name !== undefined || fromHelper ? "default" : "all";
}

function isNews({ role, parents, partitions }: Dataset): boolean {
  return role !== "narrow" || parents.some((parent) => !sameCount(parent.partitions, partitions));
}

function actionAnnotation(observed: Observed<Action>, byDataset: Observations): Annotation {
  const isSilent = ({ tasks, dataset }: Action): boolean => isFlagged(tasks, [dataset], byDataset);
  const loading = observed.results.some((action) => isLoading(action.tasks));
  const known = observed.results.some((action) => action.tasks.kind !== "unknown");
  const open = observed.results.every(isSilent) ? "all" : "default";
  return annotation(observed, loading ? "never" : known ? "quiet" : open, (action) => action.tasks, "task");
}

function queryAnnotation(observed: Observed<Query>): Annotation {
  const loading = observed.results.some((query) => isLoading(query.tasks));
  return annotation(observed, loading ? "never" : "quiet", (query) => query.tasks, "task");
}

/** Whether an unknown comes from upstream in this file, where it has its hint already. */
function isFlagged(count: Count, parents: readonly Dataset[], byDataset: Observations): boolean {
  if (count.kind !== "unknown") return false;
  const upstream = new Set(parents);
  for (const dataset of upstream) {
    const { partitions } = dataset;
    if (
      partitions.kind === "unknown" &&
      isSameReason(partitions.reason, count.reason) &&
      byDataset.has(dataset)
    )
      return true;
    for (const parent of dataset.parents) upstream.add(parent);
  }
  return false;
}

function isLoading(count: Count): boolean {
  return count.kind !== "exact" && count.reason.cause?.kind === "loading";
}

function annotation<T extends Explained>(
  { site, results, assumed = [] }: Observed<T>,
  shownFrom: Annotation["shownFrom"],
  countOf: (result: T) => Count,
  noun: string,
): Annotation {
  return {
    about: noun === "task" ? "action" : noun === "partition" ? "dataset" : "context",
    nameSpan: site.nameSpan,
    offset: site.span.end,
    shownFrom,
    label: () => labelOf(results, results.map(countOf), noun),
    explain() {
      const headline = (): string => countsLabel(results.map(countOf), noun);
      const { text, places } = seenFrom(site.file.path, () => {
        const explanation = explanationOf(results, headline);
        return { ...explanation, footer: [...explanation.footer, ...assumed.map(describeAssumed)] };
      });
      return { ...text, places };
    },
  };
}

function labelOf(results: readonly Explained[], counts: readonly Count[], noun: string): string {
  const labels = new Set(results.slice(0, MOST_EXPLAINED_RESULTS).map((result) => result.label()));
  const [only] = labels;
  const alike = labels.size === 1 && distinct(counts).length === 1;
  return alike && only !== undefined ? only : countsLabel(counts, noun);
}

/** "2 or 8 partitions", "1–20 partitions". */
function countsLabel(counts: readonly Count[], noun: string): string {
  const values = [...new Set(counts.map((count) => (count.kind === "exact" ? count.value : undefined)))];
  const ranged = counts.some((count) => count.kind === "range");
  if (ranged || values.length === 1 || values.length > MOST_LISTED_COUNTS) {
    return formatCount(overall(counts), noun);
  }
  const words = values
    .sort((first, second) => (first ?? 0) - (second ?? 0))
    .map((value) => (value === undefined ? "?" : formatNumber(value)));
  return `${words.slice(0, -1).join(", ")} or ${words.at(-1)} ${noun}s`;
}

function distinct(counts: readonly Count[]): Count[] {
  return [...new Map(counts.map((count) => [formatCount(count, ""), count])).values()];
}

/** A call that is reached several times shows each outcome, then the working of the first. */
function explanationOf(results: readonly Explained[], headline: () => string): Explanation {
  const explanations = results.slice(0, MOST_EXPLAINED_RESULTS).map((result) => result.explain());
  const [first] = explanations;
  if (!first) throw new Error("An observed call has no result");
  if (results.length === 1) return first;
  const rows = explanations.map((each, index) => [String(index + 1), each.headline]);
  if (results.length > rows.length) rows.push(["…", `${formatNumber(results.length - rows.length)} more`]);
  const outcomes: Block[] = [
    { kind: "table", columns: ["time", "outcome"], rows },
    { kind: "text", text: "The first time:" },
  ];
  return {
    headline: `${headline()}: reached ${plural(results.length, "time")}`,
    blocks: [...outcomes, ...first.blocks],
    footer: first.footer,
  };
}
