import js from "@eslint/js";
import tseslint from "typescript-eslint";

const NODE = { regex: "^(node:|(fs|path|os|child_process)$)", message: "Analysis does no I/O." };
const LSP = { regex: "^vscode-language", message: "Only server/lsp sees LSP types." };
const VSCODE = { regex: "^vscode$", message: "Only the client sees VS Code." };
const folders = (names, message) => ({ regex: `^(\\.\\./)+(${names})/`, message });

function forbid(files, ...patterns) {
  return { files, rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default tseslint.config(
  { ignores: ["dist", ".vscode-test", ".cache"] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    rules: {
      eqeqeq: "error",
      "no-undef": "off",
      "no-eval": "error",
      "no-new-func": "error",
      "max-lines": ["error", { max: 400, skipComments: true, skipBlankLines: true }],
    },
  },
  {
    files: ["{shared,server,client}/**/*.ts"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  forbid(
    ["shared/**"],
    { regex: "^[^.]", message: "The engine depends on no package, and on nothing of Node." },
    folders("server|client", "The engine knows no Scala, LSP or VS Code."),
  ),
  forbid(["server/**"], LSP, VSCODE, folders("client", "The server runs without the client.")),
  forbid(["server/lsp/**"], VSCODE, folders("client", "The server runs without the client.")),
  forbid(
    ["server/{spark,analysis}/**"],
    NODE,
    LSP,
    VSCODE,
    folders("client|lsp|cli|workspace", "Analysis is a function of its inputs."),
  ),
  forbid(
    ["server/scala/**"],
    NODE,
    LSP,
    VSCODE,
    folders("client|lsp|cli|workspace|spark|analysis", "The Scala evaluator knows no Spark."),
  ),
  forbid(["client/**"], folders("server", "The client talks to the server through shared/ types.")),
);
