import { execFileSync } from "node:child_process";

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export const percentile = (values, share) =>
  values.toSorted((first, second) => first - second)[Math.floor(values.length * share)];

/** The median time of each piece of work. They take turns, so that a busy moment costs them alike. */
export async function medians(rounds, ...works) {
  const times = works.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, work] of works.entries()) times[index].push(await work());
  }
  return times.map((each) => percentile(each, 0.5));
}

export const node = (args, cwd = undefined) =>
  execFileSync(process.execPath, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });

export const bareNode = () => timed(() => node(["-e", "0"]));

const duration = (ms) => (ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(ms < 20 ? 1 : 0)} ms`);

const verdict = (target, isMet) => (isMet ? target : `${target}, **missed**`);

export function atMost(times, work, ours, baselineName, baseline) {
  const ratio = ours / baseline;
  return [
    work,
    duration(ours),
    `${baselineName}: ${duration(baseline)}`,
    ratio.toFixed(2),
    verdict(`at most ${times}`, ratio <= times),
  ];
}

/** For a target that is a time. The ratio is still what compares across machines. */
export function underMilliseconds(most, work, ours, baselineName, baseline) {
  return atMost(0, work, ours, baselineName, baseline).with(-1, verdict(`under ${most} ms`, ours < most));
}

export function fasterBy(times, work, ours, spark) {
  const ratio = spark / ours;
  return [
    work,
    duration(ours),
    `Spark: ${duration(spark)}`,
    `${ratio.toFixed(1)} times faster`,
    verdict(`at least ${times}`, ratio >= times),
  ];
}

export function underMegabytes(most, work, bytes) {
  return [
    work,
    `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`,
    "",
    "",
    verdict(`under ${most} MB`, bytes < most * 1e6),
  ];
}
