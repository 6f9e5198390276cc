import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { inJoda } from "../../../server/languages/scala/library/time/temporal";
import { reasonOfFailure } from "../../../server/machine/failures";
import { fromError } from "../../../server/workspace/storage/refusals";
import { LiveSnapshot } from "../../../server/workspace/storage/snapshot";
import { CLI } from "../../support/command-line";
import { checkCounts, folderWith } from "../../support/jobs";
import { startServer } from "../../support/language-client";
import { takeFaults } from "../../support/no-faults";

/** Breaks a built-in that only `Integer.toBinaryString` and its like use, as a bug of ours would. */
const BREAK =
  'const own = BigInt.prototype.toString; BigInt.prototype.toString = function (radix) { if (radix === 2) throw new RangeError("planted"); return own.call(this, radix); };';
const JOB = "val a = sc.makeRDD(1 to 9, 5.toBinaryString.length)\nval b = sc.makeRDD(1 to 9, 2)";

describe("a bug of ours", () => {
  it("is no limit, although it is a RangeError", () => {
    const reason = reasonOfFailure(undefined, new RangeError("Exponent must be non-negative"));
    assert.deepEqual([reason.cause, reason.label], [{ kind: "internal" }, "internal error"]);
    assert.match(takeFaults().join(), /RangeError: Exponent must be non-negative\n +at /);
  });

  it("is told from a stack that the job's own code overflows", () => {
    const deeper = () => deeper() + 1;
    assert.throws(deeper, (error) => reasonOfFailure(undefined, error).cause.kind === "limit");
  });

  it("is no unreadable input", () => {
    assert.throws(() => fromError(new TypeError("planted"), "/a"), /planted/);
    assert.throws(() => inJoda(() => undefined.length), TypeError);
  });

  it("in a background load reaches whoever asks for its value", async () => {
    let reviewed;
    const snapshot = new LiveSnapshot(() => reviewed());
    const load = function* () {
      for (const start = performance.now(); performance.now() - start < 10;) yield;
      throw new TypeError("planted");
    };
    assert.equal(snapshot.get("key", load), undefined);
    await new Promise((resolve) => (reviewed = resolve));
    assert.throws(() => snapshot.get("key", load), /planted/);
    snapshot.dispose();
  });

  it("is logged, costs one statement, and fails check", () => {
    const folder = folderWith({ "job.sc": JOB, "break.cjs": BREAK });
    const run = (command) =>
      spawnSync(process.execPath, ["-r", "./break.cjs", CLI, command, "job.sc"], {
        cwd: folder,
        encoding: "utf8",
      });
    const [checked, predicted] = [run("check"), run("predict")];
    assert.equal(checked.status, 3);
    assert.match(checked.stderr, /internal error: RangeError: planted/);
    assert.match(predicted.stdout, /2 slices/);
  });

  it("in a timer does not end the server", async () => {
    // Each thread loads this, and only the first gets signals.
    const plant = `const channel = new BroadcastChannel("planted");
      channel.unref();
      channel.onmessage = () => setTimeout(() => { throw new TypeError("planted"); });
      process.on("SIGUSR2", () => channel.postMessage(null));`;
    const folder = folderWith({ "break.cjs": plant });
    const server = await startServer(folder, { nodeFlags: ["-r", path.join(folder, "break.cjs")] });
    const logged = server.next("window/logMessage");
    server.child.kill("SIGUSR2");
    await logged;
    assert.match(takeFaults().join(), /TypeError: planted/);
    await server.open("job.sc", "sc.makeRDD(1 to 4, 2)");
    assert.deepEqual(await server.hints("job.sc"), ["2 slices · 2|2"]);
    await server.stop();
  });
});

describe("the job's own failure", () => {
  it("is an exception that it can catch", () =>
    checkCounts(`val n = try { BigInt(2) pow -1; 1 } catch { case _: ArithmeticException => 7 }
val a = sc.makeRDD(1 to 9, n) // 7`));
});
