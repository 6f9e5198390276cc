import assert from "node:assert/strict";
import { stagesOf } from "../../shared/protocol/simulation/stages";

describe("the stages of a local run", () => {
  it("put a shuffle under what it reads, before an RDD that was only defined earlier", () => {
    const [narrow, shuffled] = [false, true].map((is) => (step) => ({ inputs: [{ step, shuffled: is }] }));
    const steps = [{ inputs: [] }, { inputs: [] }, narrow(0), shuffled(2), shuffled(1)];
    assert.deepEqual(stagesOf(steps), [[0, 2], [3], [1], [4]]);
  });
});
