import type { Command } from "commander";
import { formatNumber, plural } from "../../../shared/engine/format";
import type { Origin } from "../../../shared/engine/reason";
import { describeCoverage } from "../../advice/needs/coverage";
import { describeReach, Needs, type Need } from "../../advice/needs/needs";
import { printable } from "../../presentation/plain-text";
import type { Choices } from "../../workspace/configuration/options";
import { findProfile } from "../../workspace/configuration/profiles/find-profile";
import { PROFILE_FILE } from "../../workspace/configuration/profiles/problems";
import { openWorkspace, withJobOptions } from "../job-options";
import { placeOf } from "../predict-file";
import { predictPaths } from "../predict-paths";
import { print, printJson, shown } from "../terminal";

interface Options extends Choices {
  readonly json?: true;
  readonly all?: true;
}

const MOST_LISTED = 15;
const MOST_PLACES = 2;

export function registerNeeds(program: Command): void {
  const command = program
    .command("needs")
    .description("list what would settle the unknowns, the most useful first")
    .argument("<paths...>", "source files, or folders to search for them")
    .option("--all", `list more than the first ${MOST_LISTED}`)
    .option("--json", "print them all as JSON");
  withJobOptions(command).action(needs);
}

async function needs(paths: string[], { json, all, ...flags }: Options): Promise<void> {
  const workspace = await openWorkspace(flags);
  const gathered = new Needs();
  const profiles = new Set<string>();
  for (const file of predictPaths(workspace, paths)) {
    gathered.add(file);
    const { name, path } = findProfile(workspace.contextOf(file.analysis.file.path));
    if (name !== undefined) profiles.add(`${name} (${shown(path)})`);
  }
  const list = gathered
    .list()
    .map((need) => ({ ...need, reasons: undefined, places: need.places.map(shownPlace) }));
  const { coverage, beyondReach, versions } = gathered;
  if (json)
    return printJson({
      spark: [...versions],
      profiles: [...profiles],
      coverage: { ...coverage, beyondReach },
      needs: list,
    });
  if (versions.size === 0) return print("No Spark calls found");
  const most = all ? Infinity : MOST_LISTED;
  const lines = [
    ...summary(gathered, [...profiles]),
    ...steps(list, most, profiles.size > 0),
    ...rest(list, most),
  ];
  for (const line of lines) print(printable(line));
}

type Listed = Omit<Need, "reasons">;

function summary({ coverage, versions }: Needs, profiles: readonly string[]): string[] {
  const profile = profiles.length > 0 ? `profile ${profiles.join(", ")}` : "no profile";
  const { sameAsParameter: same } = coverage;
  const relative = same > 0 ? ` Another ${formatNumber(same)} are the same as a parameter.` : "";
  return [
    `${[...versions].join(", ")}; ${profile}`,
    `${describeCoverage(coverage)} have numbers.${relative}`,
  ];
}

function steps(needs: readonly Listed[], most: number, hasProfile: boolean): string[] {
  const all = needs.filter(({ step }) => step !== undefined);
  const lines = all
    .slice(0, most)
    .flatMap((need, index) => [
      "",
      `${String(index + 1).padStart(2)}. ${need.title} (${describeReach(need)})`,
      `    ${placesOf(need)}${need.why ? `: ${need.why}` : ""}`,
      `    ${need.step}`,
    ]);
  const start = `A profile is a file ${PROFILE_FILE} here or above a job: { "version": 1, "profiles": { "default": { … } } }`;
  const note = !hasProfile && all.some(({ step }) => step?.includes("profile")) ? ["", start] : [];
  return all.length === 0
    ? ["", "Nothing is missing that you could supply."]
    : [...lines, ...more(all, most), ...note];
}

function rest(needs: readonly Listed[], most: number): string[] {
  const all = needs.filter(({ step }) => step === undefined);
  const lines = all
    .slice(0, most)
    .map((need) => `  ${placesOf(need, 1)}: ${need.title} (${describeReach(need)})`);
  return all.length === 0 ? [] : ["", "No input settles these:", ...lines, ...more(all, most)];
}

function more(needs: readonly Listed[], most: number): string[] {
  return needs.length > most ? ["", `${formatNumber(needs.length - most)} more are listed with --all.`] : [];
}

function placesOf({ places }: Listed, most = MOST_PLACES): string {
  const others = places.length > most ? ` and ${plural(places.length - most, "more file")}` : "";
  return places.slice(0, most).map(placeOf).join(", ") + others;
}

function shownPlace(origin: Origin): Origin {
  return { ...origin, path: shown(origin.path) };
}
