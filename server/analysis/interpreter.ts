import type { Reason } from "../../shared/engine/reason";
import type { Machine, MachineOptions } from "../machine/machine";
import type { SourceFile } from "../source/source-file";
import type { Span } from "../source/span";
import type { SparkBinding } from "../spark/api";
import type { EntryPoint } from "./file-analysis";

/** Runs one file's code on the machine, for one prediction or simulation. */
export interface Interpreter<File extends SourceFile = SourceFile> {
  /** The platform's `languageVersion`. */
  readonly version: string;
  /** Why the file as a whole cannot be read, if so. */
  readonly refusal?: Reason;
  /** A fresh process, in which nothing has run. */
  start(options: MachineOptions): Program<File>;
  /** The files whose entry points may lead into this one. */
  callers(): readonly File[];
}

export interface Program<File extends SourceFile = SourceFile> extends SparkBinding {
  readonly machine: Machine;
  entryPoints(file: File): readonly RunnableEntry[];
  /** One scope in which code is run piece by piece, as a notebook's is. `file` is the notebook. */
  shell?(file: File, mode: RunMode): Shell<File>;
  /** Runs what no run of this interpreter has reached, with unknown parameters, so that it still gets hints. */
  runUncalled(isolate: Isolate): void;
}

/** Runs the top-level statements of a file that start within a span. */
export type Shell<File extends SourceFile = SourceFile> = { run(file: File, span: Span): void }["run"];

/** With `tolerant`, a statement of the entry point's own that fails costs only itself. */
export type RunMode = "tolerant" | "strict";

export interface RunnableEntry extends EntryPoint {
  run(mode: RunMode): void;
}

/**
 * Runs one piece of code as if nothing else had been run, and survives its failure. A muted one gives no hints.
 * What a kept one makes is used by later ones.
 */
export type Isolate = (run: () => void, options?: { isMuted?: boolean; isKept?: boolean }) => void;
