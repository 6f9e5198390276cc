// What the commands keep of a file's prediction. It is plain data without secrets, so any thread may make it.
import { findingsOf, type CheckOptions } from "../advice/findings";
import { coverageOf, type Coverage } from "../advice/needs/coverage";
import type { PlacedFinding } from "../advice/sarif";
import { annotatedSource } from "../presentation/annotated-source";
import { annotate, isShown, type HintLevel } from "../presentation/hints";
import { maskData } from "../presentation/masking";
import { printable } from "../presentation/plain-text";
import { fileReport, type FileReport } from "../presentation/report";
import { withVendorNote } from "../presentation/vendor-note";
import type { PredictedFile } from "./predict-file";

export function reportOf({ shownPath, analysis }: PredictedFile): FileReport {
  return maskData(fileReport(shownPath, analysis));
}

interface TextStyle {
  readonly hints: HintLevel;
  readonly explain: boolean;
  readonly colour: boolean;
}

export function textOf({ shownPath, analysis }: PredictedFile, style: TextStyle): string {
  const annotations = withVendorNote(annotate(analysis), analysis);
  if (annotations.length === 0) return `${printable(shownPath)}: no Spark calls found`;
  const hints = annotations.filter((annotation) => isShown(annotation, style.hints));
  return [printable(shownPath), ...annotatedSource(analysis.file, hints, style)].join("\n");
}

export function verdictOf(
  { shownPath: path, analysis }: PredictedFile,
  options: CheckOptions,
): { findings: PlacedFinding[]; coverage: Coverage } {
  const { text } = analysis.file;
  const findings = findingsOf(analysis, options).map(({ rule, severity, message, cell, line, span }) => {
    const column =
      span.start - Math.max(text.lastIndexOf("\n", span.start), text.lastIndexOf("\r", span.start));
    return { path, rule, severity, message, cell, line, column, endColumn: column + span.end - span.start };
  });
  return { findings: maskData(findings), coverage: coverageOf(analysis) };
}
