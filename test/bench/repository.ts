// On a clone of someone's repository.
import fs from "node:fs";
import path from "node:path";
import { startServer } from "../support/language-client";
import { atMost, bareNode, medians, node, timed, underMilliseconds } from "./timing";

const START = { line: 0, character: 0 };

export async function repository(folder) {
  const sources = fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => /\.(scala|py)$/.test(name))
    .map((name) => ({ name, text: fs.readFileSync(path.join(folder, name), "utf8") }));
  const lines = sources.reduce((all, { text }) => all + text.split("\n").length, 0);
  const [bare] = await medians(15, bareNode);
  const ours = await timed(() => node([path.resolve("dist/cli.js"), "predict", "."], folder));
  const work = `\`predict .\` on ${path.basename(folder)}, ${lines.toLocaleString("en")} lines`;
  const { name, time } = await slowestKeystroke(path.resolve(folder), sources);
  return [
    atMost(Math.round(40 + lines / 250), work, ours, "`node -e 0`", bare),
    underMilliseconds(
      100,
      `Keystroke in its slowest file, ${path.basename(name)}`,
      time,
      "`node -e 0`",
      bare,
    ),
  ];
}

/** One key in each file finds the slowest, in which the median of five more is taken. */
async function slowestKeystroke(folder, sources) {
  const server = await startServer(folder);
  async function keystrokeIn({ name, text }, rounds) {
    await server.open(name, text);
    await server.hints(name);
    const [time] = await medians(rounds, () =>
      timed(() => {
        void server.change(name, "\n", { start: START, end: START });
        return server.hints(name);
      }),
    );
    await server.close(name);
    return time;
  }
  const times = [];
  for (const source of sources) times.push(await keystrokeIn(source, 1));
  const slowest = sources[times.indexOf(Math.max(...times))];
  const time = await keystrokeIn(slowest, 5);
  await server.stop();
  return { name: slowest.name, time };
}
