import assert from "node:assert/strict";
import { partitionLens } from "../../support/command-line";
import { folderWith } from "../../support/jobs";

const SLICES = Array.from({ length: 60 }, (_, index) => index + 1);
const nameOf = (slices) => `job${String(slices).padStart(2, "0")}.sc`;
// The loop makes the command long enough for helpers to take part.
const jobOf = (slices) => `val password = "hunter${slices}two"
for (round <- 1 to 30) { var sum = 0; for (i <- 1 to 1000) sum += i.toString.length }
sc.makeRDD(1 to 100, ${slices}).count()
sc.textFile(password)
sc.makeRDD(1 to 2, 1) // partition-lens: nonsense`;

const folder = folderWith(Object.fromEntries(SLICES.map((slices) => [nameOf(slices), jobOf(slices)])));

describe("a command that is shared out among threads", () => {
  it("gives each file once and in order, with its complaints and without its secrets", () => {
    const { status, stdout, stderr } = partitionLens(folder, ["predict", "--json", ".", "gone.sc"]);
    assert.deepEqual(
      JSON.parse(stdout).files.map(({ path, actions }) => [path, actions[0].tasks.value]),
      SLICES.map((slices) => [nameOf(slices), slices]),
    );
    assert.deepEqual(stderr.match(/\w+\.sc/g), [...SLICES.map(nameOf), "gone.sc"]);
    assert.doesNotMatch(stdout, /hunter/);
    assert.equal(status, 2);
  });

  it("takes check's options to every file", () => {
    const { findings, coverage } = JSON.parse(
      partitionLens(folder, ["check", "--json", "--max-tasks", "30", "."]).stdout,
    );
    const tooMany = findings.filter(({ rule }) => rule === "task-budget");
    assert.deepEqual(
      tooMany.map(({ path }) => path),
      SLICES.slice(30).map(nameOf),
    );
    assert.deepEqual(coverage.actions, { known: 60, total: 60 });
  });
});
