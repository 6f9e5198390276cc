import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { fileReport } from "../../server/presentation/report";
import { simulationReport } from "../../server/presentation/simulation-report";
import { LIMITS } from "../../server/simulation/limits";
import { simulate } from "../../server/simulation/simulate";
import { readRows } from "../../server/workspace/storage/data/rows/read-rows";
import { formatAmount } from "../../shared/engine/format";
import { folderWith, workspaceAt, writeFiles } from "./jobs";
import { listed } from "./listed";

/** An answer must not depend on how busy the machine is. */
const PATIENT = {
  ...LIMITS,
  steps: 10_000,
  stageMs: 120_000,
  runMs: 1_200_000,
  driverMs: 120_000,
  memoryBytes: Infinity,
};

/** A scratch copy of a case, with the files that its case.json describes. */
export function unpack(caseFolder) {
  const folder = folderWith();
  fs.cpSync(caseFolder, folder, { recursive: true });
  const { sparse = {}, texts = {}, copy = {} } = readJson(path.join(caseFolder, "case.json"));
  for (const [to, from] of Object.entries(copy))
    fs.cpSync(path.join(caseFolder, from), path.join(folder, to), { recursive: true });
  writeFiles(folder, { ...sparse, ...texts });
  return folder;
}

/** The name of a case's job. */
export function jobIn(folder) {
  return fs.existsSync(path.join(folder, "job.py")) ? "job.py" : "Job.scala";
}

export function readJson(file) {
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {};
}

/**
 * Sets each of Spark's answers beside ours. A verdict is exact, range, unknown or wrong. `isNear` says that
 * an estimate is within a factor of two.
 */
export async function judge(given, sparkVersion, answers, options = {}) {
  const sight = { ...readJson(path.join(given, "case.json")), ...options };
  const folder = sight.listed || sight.hidden ? listed(given, jobIn(given), !sight.hidden) : given;
  const workspace = await workspaceAt(folder, { sparkVersion });
  const job = path.join(folder, jobIn(folder));
  const { analysis } = workspace.predict(job).value;
  const predicted = fileReport("", analysis);
  const { file, inputs } = workspace.prepare(job).value;
  const perDataset = answers.some(({ records }) => records) ? 100_000 : 0;
  const samples = { perDataset, perPartition: Infinity, length: 100_000 };
  const simulated =
    answers.some(({ records, rows }) => records || rows) &&
    simulationReport(
      "",
      analysis,
      simulate(file, inputs, inputs.language, { samples, readRows, limits: PATIENT }),
    );

  return answers.flatMap((answer) => {
    if (answer.refused) return [];
    const about = (aspect, real, ours, verdict) => {
      return { ...answer, aspect, real, ours, verdict, isNear: isNear(ours, real) };
    };
    if (answer.line) {
      const action = predicted.actions.findLast(({ line }) => line === Number(answer.line));
      const [aspect, ours] = "files" in answer ? ["files", action?.outputFiles] : ["tasks", action?.tasks];
      return about(aspect, answer[aspect], ours, judgeCount(ours, answer[aspect]));
    }
    const find = ({ datasets }) => datasets.findLast(({ name }) => name === answer.name) ?? {};
    const { partitions, partitioner } = find(predicted);
    const isOverclaimed = answer.mark === "dynamic" && partitions?.kind === "exact";
    const verdicts = [
      about(
        "count",
        answer.partitions,
        partitions,
        isOverclaimed ? "wrong" : judgeCount(partitions, answer.partitions),
      ),
    ];
    if (answer.mark === "keyed")
      verdicts.push(
        about("partitioner", answer.partitioner, partitioner, judgeValue(partitioner, answer.partitioner)),
      );
    if (answer.records) {
      const { records } = find(simulated);
      const inAnyOrder = (parts) => (answer.mark === "bag" ? parts?.map((part) => part.toSorted()) : parts);
      verdicts.push(
        about(
          "records",
          answer.records,
          records,
          judgeValue(inAnyOrder(records), inAnyOrder(answer.records)),
        ),
      );
    }
    if (answer.rows) {
      const { recordCounts } = find(simulated);
      verdicts.push(about("rows", answer.rows, recordCounts, judgeValue(recordCounts, answer.rows)));
    }
    return verdicts;
  });
}

function judgeCount(count, real) {
  if (!count || count.kind === "unknown") return "unknown";
  const { min = count.value, max = count.value } = count;
  return min <= real && real <= max ? count.kind : "wrong";
}

export function isNear(count, real) {
  const isClose = (value) => value <= 2 * real && real <= 2 * value;
  return isClose(count?.likely) || (isClose(count?.min) && isClose(count?.max));
}

function judgeValue(ours, real) {
  return ours === undefined ? "unknown" : isDeepStrictEqual(ours, real) ? "exact" : "wrong";
}

export function describeVerdict({ name, line, aspect, real, ours, verdict }) {
  return `${verdict} ${name ?? `line ${line}`} ${aspect}: Spark ${JSON.stringify(real)}, ours ${JSON.stringify(ours)}`;
}

/** Each answer that is not exact, as a case's open.json pins it, so that none widens unseen. */
export function openAnswers(verdicts) {
  return Object.fromEntries(
    verdicts
      .filter(({ verdict }) => verdict !== "exact")
      .map(({ name, line, aspect, ours }) => [
        `${name ?? `line ${line}`} ${aspect}`,
        ours?.kind ? formatAmount(ours) : "?",
      ]),
  );
}
