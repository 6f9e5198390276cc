import type { Count } from "../count";
import type { Dataset } from "../dataset";
import { isWithin } from "../files/path";
import type { Context } from "../plan";
import { isSameReason, type Failure, type Reason } from "../reason";
import type { Advice, RuleId, Severity } from "./rules";

const RULE_OF: Readonly<Record<Failure, RuleId | undefined>> = {
  "missing-input": "missing-input",
  "unreadable-input": undefined,
  subfolder: "subfolder-in-input",
  "invalid-path": "invalid-setting",
  "invalid-count": "invalid-count",
  "invalid-master": "invalid-master",
  "invalid-setting": "invalid-setting",
  "unequal-zip": "unequal-zip",
};

export function contextFailure({ defaultParallelism, master }: Context): Advice[] {
  return failureIn(defaultParallelism, () => (master.source.kind === "assumed" ? "warning" : undefined));
}

/** Only where a failure starts. `isLiteral` says that the call's numbers are written out. */
export function datasetFailure(dataset: Dataset, isLiteral: boolean): Advice[] {
  const { partitions, parents, context } = dataset;
  const isInherited = [context.defaultParallelism, ...parents.map((parent) => parent.partitions)].some(
    (count) =>
      count.kind === "unknown" &&
      partitions.kind === "unknown" &&
      isSameReason(count.reason, partitions.reason),
  );
  return isInherited ? [] : failureIn(partitions, (reason) => limitFor(reason, context, isLiteral));
}

function failureIn(count: Count, limit: (reason: Reason) => Severity | undefined): Advice[] {
  const rule =
    count.kind === "unknown" && count.reason.cause?.kind === "failure"
      ? RULE_OF[count.reason.cause.failure]
      : undefined;
  return rule && count.kind === "unknown"
    ? [{ rule, message: count.reason.text, atMost: limit(count.reason) }]
    : [];
}

/** A failure is an error only where it rests on no assumption. */
function limitFor(
  { cause }: Reason,
  { master, environment, isLocal }: Context,
  isLiteral: boolean,
): Severity | undefined {
  const path = cause?.kind === "failure" ? cause.path : undefined;
  const isMasterStated = master.source.kind !== "assumed" && master.value.kind === "known";
  if (path === undefined) {
    const usesCores =
      master.value.kind === "known" &&
      master.value.value.includes("*") &&
      environment.cores.source.kind === "assumed";
    return isLiteral || (isMasterStated && !usesCores) ? undefined : "warning";
  }
  // A listing may be out of date, and a job that runs elsewhere sees other files than this machine's.
  if (path.includes("://")) return "warning";
  if (!isMasterStated || isLocal.kind !== "known" || !isLocal.value) return "info";
  if (cause?.kind === "failure" && cause.failure !== "missing-input") return undefined;
  return isWithin(path, environment.workingDirectory) ? "warning" : undefined;
}
