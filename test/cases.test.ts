import assert from "node:assert/strict";
import fs from "node:fs";
import { describeVerdict, judge, readJson, unpack } from "./support/cases";

/** Marks under which a range, or no number at all, is the right answer. */
const OPEN_MARKS = ["bounded", "sorted", "dynamic"];

for (const name of fs.readdirSync("test/cases")) {
  describe(`real Spark's answers: ${name}`, () => {
    const isGenerated = name.startsWith("generated");
    // Over a third of frame-idioms is calls whose counts are open.
    const leastExact = name === "frame-idioms" ? 0.6 : 0.7;
    for (const [version, answers] of Object.entries(readJson(`test/cases/${name}/truth.json`))) {
      it(`agrees with Spark ${version}`, async () => {
        const verdicts = await judge(unpack(`test/cases/${name}`), version, answers);
        const mayBeOpen = ({ aspect, mark }) =>
          isGenerated || (aspect === "count" && OPEN_MARKS.includes(mark));
        const faults = verdicts.filter(
          (each) => each.verdict === "wrong" || (each.verdict !== "exact" && !mayBeOpen(each)),
        );
        assert.deepEqual(faults.map(describeVerdict), []);
        assert.ok(
          verdicts.filter(({ verdict }) => verdict === "exact").length > verdicts.length * leastExact,
        );
      });
    }
  });
}
