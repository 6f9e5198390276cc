// Through the built server on stdio, as an editor sees it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { GROWING_JOBS } from "../support/growing-jobs";
import { folderWith } from "../support/jobs";
import { startServer } from "../support/language-client";
import { atMost, bareNode, medians, percentile, timed, underMegabytes } from "./timing";
import { FRAME_JOB, PYTHON_JOB, RDD_JOB } from "./typed-jobs";

const DATA = { "logs/a.txt": 100e6, "logs/b.txt": 5e6 };
const TYPING_LINE = 4;
const job = RDD_JOB.source;

/** Types a statement near the top, again and again with other numbers, and asks for all hints after each key. */
async function* typing(server, { name, typed }) {
  const at = (character) => ({ line: TYPING_LINE, character });
  for (let round = 0; ; round++) {
    const text = typed.replace("50", String(50 + round));
    for (const [column, key] of [...text].entries()) {
      yield await timed(async () => {
        void server.change(name, key, { start: at(column), end: at(column) });
        assert.ok((await server.hints(name)).length > 50);
      });
    }
    await server.change(name, "", { start: at(0), end: at(text.length) });
  }
}

async function take(times, isEnough) {
  const taken = [];
  while (!isEnough(taken.length)) taken.push((await times.next()).value);
  return taken;
}

async function withJob(lines, work, kind = RDD_JOB) {
  const { name, source } = kind;
  const server = await startServer(folderWith(DATA));
  await server.open(name, source(lines));
  await server.hints(name);
  const result = await work(server, typing(server, kind));
  await server.stop();
  return result;
}

export async function keystrokes() {
  const p95 = async (times, keys) => percentile(await take(times, (count) => count === keys), 0.95);
  const [bare] = await medians(15, bareNode);
  const [fresh, warm] = await withJob(200, async (_, times) => [
    await p95(times, 500),
    await p95(times, 1500),
  ]);
  const long = await withJob(2000, (_, times) => p95(times, 500));
  const frames = await withJob(200, (_, times) => p95(times, 500), FRAME_JOB);
  const python = await withJob(200, (_, times) => p95(times, 500), PYTHON_JOB);
  return [
    atMost(0.5, "Keystroke to hints, 200 lines of RDDs, p95 of the first 500", fresh, "`node -e 0`", bare),
    atMost(0.5, "The next 1,500", warm, "`node -e 0`", bare),
    atMost(12, "2,000 lines, the first 500", long, "200 lines", fresh),
    atMost(0.5, "200 lines of DataFrames and SQL, the first 500", frames, "`node -e 0`", bare),
    atMost(0.5, "200 lines of Python, the first 500", python, "`node -e 0`", bare),
  ];
}

export async function largeFolder() {
  const folder = folderWith();
  for (let index = 0; index < 100_000; index++) fs.writeFileSync(path.join(folder, `part-${index}`), "x");
  async function list(server) {
    void server.open("many.sc", `sc.textFile(${JSON.stringify(folder)})`);
    assert.match((await server.hints("many.sc"))[0], /^100,000 partitions/);
  }
  const [ours, bare] = await medians(
    5,
    () => withJob(200, (server) => timed(() => list(server))),
    () => timed(() => fs.readdirSync(folder).map((name) => fs.statSync(`${folder}/${name}`).size)),
  );
  const [idle, busy] = await withJob(200, async (server, times) => {
    const before = await take(times, (count) => count === 200);
    let isListed = false;
    void list(server).finally(() => (isListed = true));
    return [before, await take(times, () => isListed)];
  });
  return [
    atMost(2, "Hints on a folder of 100,000 files", ours, "`readdir` and `stat`", bare),
    atMost(5, "Keystroke meanwhile, median", percentile(busy, 0.5), "idle", percentile(idle, 0.5)),
    atMost(0.5, "The slowest of them", Math.max(...busy), "`readdir` and `stat`", bare),
  ];
}

export async function largeWorkspace() {
  const other = (n) =>
    `package p${n % 100}\nclass Service${n} {\n${"  def twice(n: Int): Int = n * 2\n".repeat(100)}}`;
  const sources = Array.from({ length: 5000 }, (_, n) => [`src/p${n % 100}/Service${n}.scala`, other(n)]);
  const firstHints = (folder) => async () => {
    let server;
    const time = await timed(async () => {
      // Like VS Code, this client takes hints at once and asks again when told to.
      server = await startServer(folder, {
        capabilities: { workspace: { inlayHint: { refreshSupport: true } } },
      });
      void server.open("Job.scala", job(200));
      for (;;) {
        const refreshed = server.next("workspace/inlayHint/refresh");
        if ((await server.hints("Job.scala")).filter((hint) => /\d+ tasks/.test(hint)).length === 20) break;
        await refreshed;
      }
    });
    await server.stop();
    return time;
  };
  const [full, empty] = await medians(
    7,
    firstHints(folderWith({ ...DATA, ...Object.fromEntries(sources) })),
    firstHints(folderWith(DATA)),
  );
  return [atMost(2, "First hints among 5,000 Scala files", full, "empty workspace", empty)];
}

export async function manyDocuments() {
  const server = await startServer(folderWith(DATA));
  const times = [];
  for (let index = 0; index < 165; index++) {
    const name = `Job${index}.scala`;
    const open = async () => {
      await server.open(name, job(200).replace("object Job", `object Job${index}`));
      assert.ok((await server.hints(name)).length > 50);
    };
    times.push(await timed(open));
  }
  await server.stop();
  const around = (index) => percentile(times.slice(index - 5, index + 5), 0.5);
  return [atMost(1.5, "Opening the 160th document", around(160), "the 65th", around(65))];
}

export function busyServer() {
  return withJob(200, async (server) => {
    const ask = () => timed(() => server.hints("Job.scala"));
    const [idle] = await medians(21, ask);
    const { source, size } = GROWING_JOBS.at(-2);
    let round = 0;
    const [busy] = await medians(7, async () => {
      const name = `slow${round}.sc`;
      await server.open(name, source(size - round++));
      const slow = server.hints(name);
      const time = await ask();
      await slow;
      return time;
    });
    return [atMost(2, "Hints for one document while a slow one is analysed", busy, "idle", idle)];
  });
}

export function memory() {
  return withJob(200, async (server, times) => {
    async function residentAfter(edits) {
      await take(times, (count) => count === edits);
      return 1024 * Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.child.pid)]));
    }
    return [
      underMegabytes(250, "Server memory after 1,000 edits", await residentAfter(1000)),
      underMegabytes(250, "The same after 10,000", await residentAfter(9000)),
    ];
  });
}
