import type { CodeAction, CodeActionParams, CodeLens, CompletionItem } from "vscode-languageserver";
import { guarded, reportFault } from "../machine/faults";
import type { DocumentView, Feature } from "./feature";
import { answerHintRequests } from "./hint-requests";
import { inPane, positionInWhole, rangeInWhole, wholePane } from "./notebook";
import type { Session } from "./session";

/** Answers each standard request with what all the features have to say. */
export function answerRequests(session: Session, features: readonly Feature[]): void {
  const { connection } = session;
  answerHintRequests(session, features);
  connection.onCodeLens(async ({ textDocument }, token) => {
    const view = await session.settledView(textDocument.uri, token);
    return view ? inPane(session.paneOf(textDocument.uri), codeLenses(view, features)) : [];
  });
  connection.onCodeAction(async (params, token) => {
    const view = await session.settledView(params.textDocument.uri, token);
    const range = rangeInWhole(session.paneOf(params.textDocument.uri), params.range);
    const actions = view ? await codeActions(view, { ...params, range }, features) : [];
    return actions.map((action) => withEditsByPane(action, session));
  });
  connection.onCompletion(({ textDocument, position }) => {
    const view = session.textView(textDocument.uri);
    const pane = session.paneOf(textDocument.uri);
    const items = view
      ? completions(view, view.document.offsetAt(positionInWhole(pane, position)), features)
      : [];
    return items.map(({ textEdit, ...item }) => ({
      ...item,
      textEdit: textEdit && "range" in textEdit ? inPane(pane, [textEdit])[0] : textEdit,
    }));
  });
}

function withEditsByPane(action: CodeAction, session: Session): CodeAction {
  if (!action.edit?.changes) return action;
  const changes = Object.entries(action.edit.changes).flatMap(([uri, edits]) => {
    const panes = session.panesOf(uri);
    return (panes.length > 0 ? panes : [wholePane(uri)])
      .map((pane) => [pane.uri, inPane(pane, edits)] as const)
      .filter(([, own]) => own.length > 0);
  });
  return { ...action, edit: { changes: Object.fromEntries(changes) } };
}

function codeLenses(view: DocumentView, features: readonly Feature[]): CodeLens[] {
  const { session } = view;
  return features
    .flatMap((feature) => guarded(() => feature.codeLenses?.(view)) ?? [])
    .filter(({ command }) => !command?.command || session.client.commands?.includes(command.command));
}

async function codeActions(
  view: DocumentView,
  params: CodeActionParams,
  features: readonly Feature[],
): Promise<CodeAction[]> {
  const actions: CodeAction[] = [];
  for (const feature of features) {
    try {
      actions.push(...((await feature.codeActions?.(view, params)) ?? []));
    } catch (error) {
      reportFault(error);
    }
  }
  return actions;
}

function completions(view: DocumentView, offset: number, features: readonly Feature[]): CompletionItem[] {
  return features.flatMap((feature) => {
    return guarded(() => feature.completions?.(view, offset)) ?? [];
  });
}
