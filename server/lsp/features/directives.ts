import {
  CompletionItemKind,
  DiagnosticSeverity,
  InsertTextFormat,
  type CompletionItem,
  type Diagnostic,
} from "vscode-languageserver";
import { RULES } from "../../../shared/engine/advice/rules";
import { completeDirective } from "../../workspace/configuration/directives/completion";
import { directiveProblems } from "../../workspace/configuration/directives/problems";
import type { DocumentView, Feature } from "../feature";
import { rangeOf } from "../positions";

const RULE_SUMMARIES = new Map(Object.entries(RULES).map(([id, { summary }]) => [id, summary]));

/** `partition-lens: …` comments. */
export const directives: Feature = { diagnostics, completions };

function diagnostics({ document, prediction }: DocumentView): Diagnostic[] {
  return (prediction ? directiveProblems(prediction.analysis) : []).map(({ directive, text }) => ({
    range: rangeOf(document, directive),
    severity: DiagnosticSeverity.Warning,
    message: `${text}.`,
  }));
}

function completions({ session, document, path }: DocumentView, offset: number): CompletionItem[] {
  const prepared = session.workspace.prepare(path);
  if (prepared.kind !== "found") return [];
  const { file, inputs } = prepared.value;
  const comment = file.comments.find(({ start, end }) => start < offset && offset <= end);
  if (!comment) return [];
  const { typed, items } = completeDirective(
    document.getText().slice(comment.start, offset),
    inputs.language.commentMarker,
    RULE_SUMMARIES,
  );
  const range = rangeOf(document, { start: offset - typed, end: offset });
  return items.map(({ label, snippet, detail }) => ({
    label,
    detail,
    kind: CompletionItemKind.Snippet,
    insertTextFormat: InsertTextFormat.Snippet,
    textEdit: { range, newText: snippet },
  }));
}
