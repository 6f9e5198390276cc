import { mentionsSpark } from "../../../shared/protocol/mentions-spark";
import { analyseByRunning } from "../../analysis/analyse";
import type { Language } from "../../analysis/language";
import { Observations } from "../../analysis/observations";
import { PYTHON_EDITS } from "./edits";
import type * as Interpreting from "./interpreter";
import { PYTHON_LAUNCHER } from "./launch";
import { PYTHON_MODULES } from "./module-files";
import type { PythonFile } from "./syntax/ast";
import { loadGrammar, type Grammar } from "./syntax/grammar";
import { COMMENT_MARKER, parsePython } from "./syntax/parser";

export const PYTHON_EXTENSIONS = [".py"];

/** A helper may get its DataFrames from a caller, and never name Spark. */
const SPARK_CALL = /\.(repartition|coalesce|withColumn|groupBy|createDataFrame|reduceByKey|read\.\w+)\(/;

/** Its tables are set up on first use, which spares the start of a process that reads only Scala. */
const pythonInterpreter: typeof Interpreting.pythonInterpreter = (file, inputs) =>
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  (require("./interpreter") as typeof Interpreting).pythonInterpreter(file, inputs);

/** tree-sitter's runtime must be loaded. The grammar is compiled when a file first needs it. */
export function pythonLanguage(read: (asset: string) => Uint8Array): Language<PythonFile> {
  let loaded: Grammar | undefined;
  const grammar: Grammar = (text) =>
    (loaded ??= loadGrammar(read("tree-sitter-python/tree-sitter-python.wasm")))(text);
  return {
    extensions: PYTHON_EXTENSIONS,
    editor: { languageId: "python", extension: ".py" },
    commentMarker: COMMENT_MARKER,
    modules: PYTHON_MODULES,
    edits: PYTHON_EDITS,
    launch: PYTHON_LAUNCHER,
    parse: (file) => parsePython(file, grammar),
    analyse: (file, inputs) =>
      file.script?.steps.some(({ kind }) => kind === "sql") ||
      mentionsSpark(file.text) ||
      SPARK_CALL.test(file.text)
        ? analyseByRunning(file, inputs, () => pythonInterpreter(file, inputs))
        : { file, ...new Observations(file).lists(), queries: [], entryPoints: [] },
    interpreter: pythonInterpreter,
  };
}
