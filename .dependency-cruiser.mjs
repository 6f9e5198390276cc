// The import rules of docs/architecture.md.

/** A folder imports only from itself and from the rows above it. */
const ROWS = [
  ["shared/engine"],
  ["shared/protocol"],
  ["server/source"],
  ["server/machine"],
  ["server/spark"],
  ["server/analysis"],
  ["server/simulation"],
  ["server/languages"],
  ["server/workspace"],
  ["server/presentation"],
  ["server/advice", "server/real-spark", "server/local-run"],
  ["server/lsp", "server/cli"],
  ["server/start"],
];

const REGISTRY = "^server/languages/registry\\.ts$";
/** These follow a recursive grammar, in which expressions hold statements and statements expressions. */
const RECURSIVE = "^server/languages/(scala|python)/(evaluator|syntax/convert)/";

const inside = (folders) => `^(${folders.join("|")})/`;
const rule = (name, from, to, more = {}) => ({ name, severity: "error", from, to, ...more });

const rowRules = ROWS.flatMap((row, index) =>
  row.map((folder) =>
    rule(
      "only-rows-above",
      { path: inside([folder]) },
      {
        path: inside(["shared", "server", "client"]),
        pathNot: inside([folder, ...ROWS.slice(0, index).flat()]),
      },
    ),
  ),
);

export default {
  forbidden: [
    ...rowRules,
    rule("every-folder-has-a-row", { path: "^(shared|server)/", pathNot: inside(ROWS.flat()) }, {}),
    rule("client-knows-no-server", { path: "^client/" }, { path: "^server/" }),
    rule(
      "only-the-registry-imports-a-language",
      { pathNot: "^server/languages/" },
      { path: "^server/languages/", pathNot: REGISTRY },
    ),
    rule(
      "languages-never-import-each-other",
      { path: "^server/languages/([^/]+)/" },
      { path: "^server/languages/", pathNot: "^server/languages/$1/" },
    ),
    rule(
      "a-language-itself-knows-no-spark",
      { path: "^server/languages/(scala|python)/(syntax|evaluator|library|config)/" },
      { path: "^server/spark/" },
    ),
    rule(
      "storage-knows-no-configuration",
      { path: "^server/workspace/storage/" },
      { path: "^server/workspace/(?!storage/)" },
    ),
    rule(
      "configuration-knows-no-workspace",
      { path: "^server/workspace/configuration/" },
      { path: "^server/workspace/[^/]+$" },
    ),
    rule(
      "sql-knows-no-values",
      { path: "^server/spark/sql/" },
      { path: "^server/(machine/|spark/(?!sql/))" },
    ),
    // Types may refer to each other, as a value's and its runtime's do. Loading may not.
    rule(
      "no-file-cycles",
      { pathNot: RECURSIVE },
      { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    ),
    rule("no-folder-cycles", {}, { circular: true }, { scope: "folder" }),
  ],
  options: {
    includeOnly: "^(shared|server|client)/",
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
  },
};
