import { CodeActionKind, type CodeAction, type CodeActionParams } from "vscode-languageserver";
import type { Count } from "../../../shared/engine/count";
import type { Dataset } from "../../../shared/engine/dataset";
import type { Context } from "../../../shared/engine/plan";
import { keyOfReason, type Reason } from "../../../shared/engine/reason";
import {
  ASK_FOR_SETTING_COMMAND,
  IMPORT_COMMAND,
  SELECT_PLACEHOLDER_COMMAND,
} from "../../../shared/protocol/messages";
import { addDirective } from "../../advice/directive-edits";
import { holdersOf, reasonsOf } from "../../advice/needs/gaps";
import { remediesFor, remediesForCluster } from "../../advice/remedies";
import type { ObservedDataset } from "../../analysis/file-analysis";
import { findProfile } from "../../workspace/configuration/profiles/find-profile";
import type { DocumentView, Feature } from "../feature";
import { callsAt, editOf, isOnLines, lineOf, lineRange } from "../positions";

const READS = /^(\w*Files?|binaryRecords|text|csv|json|parquet|orc|load|table|sql)$/;

/** Offers, at an unknown or an assumption, what would settle it. */
export const remedies: Feature = { codeActions };

function codeActions(view: DocumentView, { range }: CodeActionParams): CodeAction[] {
  const { document, session, path, prediction } = view;
  const contexts = (prediction?.analysis.contexts ?? [])
    .filter(({ site }) => isOnLines({ ...site, nameSpan: site.span }, range))
    .flatMap(({ results }) => results);
  const calls = callsAt(view, range);
  const { settings: profile } = findProfile(session.workspace.contextOf(path));
  const actions = (prediction?.analysis.actions ?? []).filter(({ site }) => isOnLines(site, range));
  const open = [
    ...contexts.map((context) => ({ context, reasons: reasonsOf(context.defaultParallelism) })),
    ...calls.flatMap(({ results }) => results.map((each) => openAt(each.partitions, each))),
    ...actions.flatMap(({ results }) => results.map((each) => openAt(each.tasks, each.dataset))),
  ];
  const found = [
    ...contexts.flatMap(remediesForCluster),
    ...open.flatMap(({ reasons, context }) =>
      reasons.flatMap((reason) => remediesFor(reason, context, profile)),
    ),
  ];
  const asking = [...new Map(found.map((each) => [each.title, each])).values()].map(
    ({ title, questions }) => ({
      title,
      command: ASK_FOR_SETTING_COMMAND,
      arguments: questions.map((question) => ({ ...question, uri: document.uri })),
    }),
  );
  const importing = contexts.some(({ master }) => master.source.kind === "assumed")
    ? [{ title: "Import a spark-submit command…", command: IMPORT_COMMAND }]
    : [];
  return [
    ...assumptions(
      view,
      open.flatMap(({ reasons }) => reasons),
    ),
    ...[...asking, ...importing]
      .filter(({ command }) => session.client.commands?.includes(command))
      .map((command) => ({ title: command.title, kind: CodeActionKind.QuickFix, command })),
    ...sizeDeclaration(view, calls),
  ];
}

function openAt(count: Count, dataset: Dataset): { context: Context; reasons: Reason[] } {
  return { context: dataset.context, reasons: reasonsOf(count, dataset) };
}

/** Each is checked by a parse of its own. */
const MOST_ASSUMED = 4;

/** The directive goes where the value is defined, or where the expression is written. */
function assumptions(view: DocumentView, reasons: readonly Reason[]): CodeAction[] {
  const { document, path, prediction, session } = view;
  const holders = prediction && holdersOf(prediction.analysis);
  const subjects = new Map(
    reasons.flatMap((reason) => {
      const { cause, origin } = reason;
      const holder = holders?.get(keyOfReason(reason));
      if (holder) return [[holder.name, holder.origin] as const];
      if (cause?.kind === "value") return [[cause.subject, cause.origin] as const];
      return cause?.kind === "parameter" && origin ? [[cause.name, origin] as const] : [];
    }),
  );
  return [...subjects].slice(0, MOST_ASSUMED).flatMap(([subject, origin]) => {
    if (!prediction || origin.path !== path) return [];
    const directive = `assume ${subject} = ?`;
    const offset = document.offsetAt(lineRange(document, lineOf(view, origin)).start);
    const edit = addDirective(prediction.analysis, [offset], directive, prediction.inputs.language);
    const title = `Assume ${subject} in a comment`;
    const command = session.client.commands?.includes(SELECT_PLACEHOLDER_COMMAND)
      ? { title, command: SELECT_PLACEHOLDER_COMMAND, arguments: [directive] }
      : undefined;
    return edit ? { title, kind: CodeActionKind.QuickFix, edit: editOf(document, [edit]), command } : [];
  });
}

function sizeDeclaration(
  { document, prediction }: DocumentView,
  calls: readonly ObservedDataset[],
): CodeAction[] {
  const site = calls.find(
    ({ site: { op }, results }) =>
      READS.test(op) &&
      results.some(({ role, partitions }) => role === "source" && partitions.kind === "unknown"),
  )?.site;
  if (!site || !prediction) return [];
  const lines = [site.span.start, site.nameSpan.start];
  const edit = addDirective(site, lines, "input 10 GiB in 80 files", prediction.inputs.language);
  const title = "Declare the input's size in a comment";
  return edit ? [{ title, kind: CodeActionKind.QuickFix, edit: editOf(document, [edit]) }] : [];
}
