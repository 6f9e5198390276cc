import {
  MarkupKind,
  type Hover,
  type InlayHint,
  type MarkupContent,
  type Range,
} from "vscode-languageserver";
import { guarded } from "../machine/faults";
import { isShown, type Annotation } from "../presentation/hints";
import { explanationLines, printable } from "../presentation/plain-text";
import { withVendorNote } from "../presentation/vendor-note";
import type { DocumentView, Feature } from "./feature";
import { holds, inPane, positionInPane, positionInWhole, rangeInWhole } from "./notebook";
import { linkedMarkdown } from "./place-links";
import { rangeOf } from "./positions";
import type { Session } from "./session";

/** Finds a hint's annotation again when the client asks for its tooltip. */
interface HintData {
  readonly uri: string;
  readonly version: number;
  readonly nameStart: number;
}

/** Inlay hints, their tooltips, and hovers: three views of the same annotations. */
export function answerHintRequests(session: Session, features: readonly Feature[]): void {
  const { connection } = session;
  // A client that can be told to ask again gets at once what is known so far.
  const canRefresh = session.client.capabilities.workspace?.inlayHint?.refreshSupport;

  connection.languages.inlayHint.on(async ({ textDocument: { uri }, range }, token) => {
    if (token.isCancellationRequested || session.settings.hints === "off") return [];
    const view = await (canRefresh ? session.currentView(uri, token) : session.settledView(uri, token));
    const pane = session.paneOf(uri);
    const hints = view ? inlayHints(view, annotationsOf(view, features), rangeInWhole(pane, range)) : [];
    return hints
      .filter(({ position }) => holds(pane, position))
      .map((hint) => ({ ...hint, position: positionInPane(pane, hint.position) }));
  });

  connection.languages.inlayHint.resolve(async (hint, token) => {
    const { uri, version, nameStart } = hint.data as HintData;
    const isCurrent = session.textView(uri)?.document.version === version;
    const view = isCurrent && (await session.currentView(uri, token));
    if (!view) return hint;
    const annotations = annotationsOf(view, features).filter((each) => each.nameSpan.start === nameStart);
    return { ...hint, tooltip: contentOf(session, annotations) };
  });

  connection.onHover(async ({ textDocument, position }, token) => {
    const view = await session.settledView(textDocument.uri, token);
    const pane = session.paneOf(textDocument.uri);
    const found =
      view &&
      hover(view, annotationsOf(view, features), view.document.offsetAt(positionInWhole(pane, position)));
    return found && inPane(pane, [found])[0];
  });
}

function annotationsOf(view: DocumentView, features: readonly Feature[]): readonly Annotation[] {
  const all = features.reduce<readonly Annotation[]>((earlier, feature) => {
    return guarded(() => feature.annotations?.(view, earlier)) ?? earlier;
  }, []);
  return view.prediction ? withVendorNote(all, view.prediction.analysis) : all;
}

function inlayHints(
  { session, document }: DocumentView,
  all: readonly Annotation[],
  range: Range,
): InlayHint[] {
  const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
  return all
    .filter((each) => start <= each.offset && each.offset <= end && isShown(each, session.settings.hints))
    .flatMap((annotation) => {
      const label = guarded(() => printable(annotation.label()));
      const { uri, version } = document;
      const data: HintData = { uri, version, nameStart: annotation.nameSpan.start };
      return label
        ? {
            position: document.positionAt(annotation.offset),
            label,
            paddingLeft: true,
            paddingRight: /\S/.test(document.getText().charAt(annotation.offset)),
            data,
          }
        : [];
    });
}

function hover(
  { session, document }: DocumentView,
  all: readonly Annotation[],
  offset: number,
): Required<Hover> | null {
  const found = all.filter(({ nameSpan }) => nameSpan.start <= offset && offset <= nameSpan.end);
  const contents = contentOf(session, found);
  return found[0] && contents ? { contents, range: rangeOf(document, found[0].nameSpan) } : null;
}

function contentOf(session: Session, annotations: readonly Annotation[]): MarkupContent | undefined {
  const explanations = annotations.flatMap((each) => guarded(() => each.explain()) ?? []);
  if (explanations.length === 0) return undefined;
  const formats = session.client.capabilities.textDocument?.hover?.contentFormat;
  if (formats && !formats.includes(MarkupKind.Markdown)) {
    const texts = explanations.map((explanation) => explanationLines(explanation).join("\n"));
    return { kind: MarkupKind.PlainText, value: texts.join("\n\n") };
  }
  return { kind: MarkupKind.Markdown, value: explanations.map(linkedMarkdown).join("\n\n---\n\n") };
}
