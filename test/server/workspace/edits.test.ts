import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { findingsOf } from "../../../server/advice/findings";
import { annotate } from "../../../server/presentation/hints";
import { explanationLines } from "../../../server/presentation/plain-text";
import { jobIn, unpack } from "../../support/cases";
import { folderWith, predict, workspaceAt, writeFiles } from "../../support/jobs";

const SESSION = `import org.apache.spark.sql.functions._
val spark = org.apache.spark.sql.SparkSession.builder.master("local[4]").getOrCreate()
`;

function allThatIsShown({ analysis }) {
  return [
    ...annotate(analysis).map((each) => [
      each.offset,
      each.shownFrom,
      each.label(),
      explanationLines(each.explain()),
    ]),
    ...findingsOf(analysis).map(({ rule, message }) => [rule, message]),
  ];
}

const EDITS = {
  "a new line": (line) => `\n${line}`,
  "no line": () => "",
  "a line twice": (line) => `${line}\n${line}`,
  "half a line": (line) => line.slice(0, line.length / 2),
  "other numbers": (line) => line.replace(/\d+/, (number) => String(Number(number) + 1)),
  "other names": (line) => line.replace(/"\w+"/, '"other"'),
};

describe("a document that is edited", () => {
  const queryOf = ({ analysis }, name) =>
    analysis.datasets.find((each) => each.name === name).results[0].query;

  it("plans again only the DataFrames that the edit reaches", async () => {
    const job = (first, rows) => `${SESSION}${first}
val logs = spark.read.text("logs").filter(col("value") > args(0)).groupBy("value").count()
val ids = spark.range(${rows}).groupBy("id").count()`;
    const before = await predict(job("", 5), { files: { "logs/a.txt": 5000 } });
    before.workspace.setDocument({
      path: before.path,
      text: job('val more = spark.range(3).select(lit(1).as("a"))', 6),
    });
    const after = before.workspace.predict(before.path).value;
    assert.equal(queryOf(after, "logs"), queryOf(before, "logs"));
    assert.notEqual(queryOf(after, "ids"), queryOf(before, "ids"));
  });

  it("moves the lines that a plan names, and keeps the plan", async () => {
    const job = (gap) => `${SESSION}${gap}val ids = spark.range(5).filter(mystery(1)).groupBy("id").count()`;
    const before = await predict(job(""));
    before.workspace.setDocument({ path: before.path, text: job("\n\n") });
    const after = before.workspace.predict(before.path).value;
    assert.equal(queryOf(after, "ids"), queryOf(before, "ids"));
    assert.deepEqual(allThatIsShown(after), allThatIsShown(await predict(job("\n\n"))));
  });

  it("keeps a plan when the line of its setting moves", async () => {
    const job = (gap) => `${SESSION}${gap}spark.conf.set("spark.sql.shuffle.partitions", 7)
spark.conf.set("spark.sql.files.minPartitionNum", 2)
val logs = spark.read.text("logs")
val words = logs.groupBy("value").count()`;
    const files = { "logs/a.txt": 50e6 };
    const before = await predict(job(""), { files });
    allThatIsShown(before);
    before.workspace.setDocument({ path: before.path, text: job("\n\n") });
    const after = before.workspace.predict(before.path).value;
    assert.equal(queryOf(after, "words"), queryOf(before, "words"));
    const shown = JSON.stringify(allThatIsShown(after));
    assert.match(shown, /shuffle.partitions \(line 5\)/);
    assert.match(shown, /minPartitionNum \(line 6\)/);
  });

  it("still follows the files of a DataFrame that was not planned again", async () => {
    const text = `${SESSION}val logs = spark.read.text("logs")`;
    const folder = folderWith({ "logs/a.txt": 5000 });
    const file = path.join(folder, "job.sc");
    let noticed;
    const still = await workspaceAt(folder);
    const workspace = new still.constructor(still.options, still.languages, () => noticed?.());
    const partitions = async () => {
      while (workspace.predict(file).kind === "loading" || workspace.isLoading(file))
        await new Promise((resolve) => (noticed = resolve));
      return queryOf(workspace.predict(file).value, "logs").partitions.value;
    };
    // The snapshot's own timers do not keep the process alive.
    const alive = setInterval(() => undefined, 100);
    try {
      for (const ending of ["", " "]) {
        workspace.setDocument({ path: file, text: text + ending });
        assert.equal(await partitions(), 1);
      }
      writeFiles(folder, { "logs/b.txt": 5000 });
      await new Promise((resolve) => (noticed = resolve));
      assert.equal(await partitions(), 2);
    } finally {
      clearInterval(alive);
      workspace.dispose();
    }
  });

  for (const name of [
    "adaptive",
    "earlier-jobs",
    "lakehouse",
    "open-values",
    "py-frames",
    "session-state",
    "writes",
  ])
    it(`shows what it would if it were opened afresh: ${name}`, async () => {
      const folder = unpack(`test/cases/${name}`);
      const file = path.join(folder, jobIn(folder));
      const lines = fs.readFileSync(file, "utf8").split("\n");
      const [edited, fresh] = [await workspaceAt(folder), await workspaceAt(folder)];
      const edits = fc.tuple(fc.nat(lines.length - 1), fc.constantFrom(...Object.keys(EDITS)));
      for (const [at, edit] of fc.sample(edits, { seed: 1, numRuns: Number(process.env.RUNS ?? 3) })) {
        const text = lines.with(at, EDITS[edit](lines[at])).join("\n");
        fresh.closeDocument(file);
        const [ours, expected] = [edited, fresh].map((workspace) => {
          workspace.setDocument({ path: file, text });
          return allThatIsShown(workspace.predict(file).value);
        });
        assert.deepEqual(ours, expected, `${edit} at line ${at + 1}`);
      }
    });
});
