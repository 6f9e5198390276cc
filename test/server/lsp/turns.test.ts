import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { LSPErrorCodes } from "vscode-languageserver";
import { GROWING_JOBS } from "../../support/growing-jobs";
import { folderWith } from "../../support/jobs";
import { startServer } from "../../support/language-client";

const { source, size } = GROWING_JOBS.at(-2);
const SLOW = `${source(size)}\nval last = sc.makeRDD(1 to 6, 6)`;
const QUICK = (slices) => `val a = sc.makeRDD(1 to 6, ${slices})`;

describe("a server with a slow document", () => {
  let server;
  beforeEach(async () => {
    server = await startServer(folderWith());
    await server.open("quick.sc", QUICK(2));
    await server.hints("quick.sc");
    await server.open("slow.sc", SLOW);
  });

  it("answers about another one first, edited or not, and then finishes", async () => {
    const answers = [];
    const ask = async (name) => answers.push((await server.hints(name)).at(-1));
    const slow = ask("slow.sc");
    await setTimeout(100);
    await ask("quick.sc");
    await server.change("quick.sc", QUICK(3));
    await ask("quick.sc");
    await slow;
    assert.deepEqual(answers, ["2 slices · 3|3", "3 slices · 2|2|2", "6 slices · 1|1|1|1|1|1"]);
    await server.stop();
  });

  it("drops the analysis of text that has changed", async () => {
    const outdated = assert.rejects(server.hints("slow.sc"), { code: LSPErrorCodes.ContentModified });
    await setTimeout(100);
    await server.change("slow.sc", QUICK(3));
    assert.deepEqual(await server.hints("slow.sc"), ["3 slices · 2|2|2"]);
    await outdated;
    await server.stop();
  });

  it("finishes two of them, with the hints that each has alone", async () => {
    await server.open("other.sc", SLOW);
    const [first, second] = await Promise.all([server.hints("slow.sc"), server.hints("other.sc")]);
    await server.change("slow.sc", `${SLOW} `);
    assert.deepEqual([first, second], Array(2).fill(await server.hints("slow.sc")));
    await server.stop();
  });

  it("ends when the editor has gone", async () => {
    server.child.stdin.end();
    assert.deepEqual(await once(server.child, "exit"), [1, null]);
    server.connection.dispose();
  });
});
