import { plural } from "../../format";
import { giveUp, type Reason } from "../../reason";
import type { SqlConf } from "../conf/settings";
import {
  type Attribute,
  constant,
  isPassed,
  named,
  type Named,
  openReason,
  passed,
  type Rest,
  restAttribute,
  TRUE,
} from "../logical/expression";
import { opaque, unseen } from "../logical/expression-walks";
import { isRest, lacking } from "../logical/open-columns";
import { isNoopProject, plan, type Plan, project, unknownPlan, withOutput } from "../logical/plan";
import { orAbsent, PADDED } from "../logical/structs";
import { withDoubtOfNulls } from "../logical/required-values";
import { withClausesIn } from "../logical/with-clauses";
import { isNumber, isSameType, TYPES } from "../values/data-types";
import { explicitCast } from "./applications";
import { castInto, commonType } from "./coercion";
import { reshaped } from "./columns";
import { apartFrom } from "./renewal";
import { blurred } from "./optional-steps";
import { findName, isNamed } from "./resolve";
import { where } from "./rows";
import { scopeOf, type Surroundings } from "./select";

export function unionOf(first: Plan, second: Plan, conf: SqlConf): Plan {
  const [left, right] = aligned(first, second, conf, true);
  // Flat at once, as a Dataset makes it, so that a long chain of unions stays cheap.
  const inputsOf = (side: Plan): readonly [Plan, ...Plan[]] =>
    side.kind === "union" ? side.children : [side];
  return plan({
    kind: "union",
    children: [...inputsOf(left), ...inputsOf(right)],
    hasHiddenAliases: withClausesIn(left).length > 0,
  });
}

export function unionByName(first: Plan, second: Plan, allowsMissing: boolean, conf: SqlConf): Plan {
  const isIn = ({ output }: Plan, { name }: Attribute): boolean =>
    output.some((each) => isNamed(each.name, name, conf));
  // An open side has the columns that only the other shows, unless they may be missing.
  const extra =
    allowsMissing || openReason(first.output) ? second.output.filter((each) => !isIn(first, each)) : [];
  const output = [...first.output, ...extra];
  const names = output.flatMap(({ name, rest }) => (rest ? [] : name));
  const [left = first, right = second] = [first, second].map((side) => {
    const scope = { ...scopeOf(side, { conf }), mayBeAbsent: allowsMissing };
    const columns = output.map((wanted) => {
      const { name, type, rest } = wanted;
      if (rest) return restOf(side, wanted, names, allowsMissing);
      const found = side.output.includes(wanted) ? wanted : findName([name], scope);
      if (found?.kind === "attribute") return passed(found);
      return named(name, found ? (allowsMissing ? orAbsent(found) : found) : constant(null, type));
    });
    const listed = project(side, columns);
    return side === first && isNoopProject(listed) ? side : listed;
  });
  return unionOf(left, right, conf);
}

/** A side's columns besides the named ones, in the place of `wanted`. */
function restOf(side: Plan, wanted: Attribute, names: readonly string[], allowsMissing: boolean): Named {
  const rests = side.output.filter(isRest);
  const own = rests.find(({ id }) => id === wanted.id) ?? rests[0];
  if (own && !allowsMissing) return passed(lacking(own, names));
  const attribute = lacking(restAttribute((wanted.rest as Rest).reason), names);
  return { attribute, value: own ? opaque(PADDED, [own]) : constant(null, TYPES.unknown) };
}

export function setOperation(
  kind: "intersect" | "except",
  first: Plan,
  second: Plan,
  keepsDuplicates: boolean,
  conf: SqlConf,
): Plan {
  const [left, right] = aligned(first, second, conf);
  return plan({
    kind,
    left,
    right: apartFrom(left.output, right),
    keepsDuplicates,
    hasHiddenAliases: withClausesIn(left).length > 0,
  });
}

/** One of two plans, as a branch of the job turns out. */
export function eitherPlan(first: Plan, second: Plan, reason: Reason): Plan {
  const vague = blurred(first, second, reason);
  if (vague) return vague;
  const isAlike =
    haveSameNames(first, second) &&
    first.output.every(({ type }, index) => isSameType(type, second.output[index]?.type ?? type));
  if (isAlike)
    return plan({
      kind: "choice",
      children: [first, withOutput(second, first.output)],
      reason,
      hasFavourite: false,
    });
  // The columns that both have keep their meaning.
  const shared = first.output.filter(
    ({ name, type, rest }) =>
      !rest && second.output.some((each) => each.name === name && isSameType(each.type, type)),
  );
  const rest = restAttribute(reason);
  const [left = first, right = second] = [first, second].map((side) => {
    const values = shared.map(({ name }) => side.output.find((each) => each.name === name) ?? TRUE);
    const others = side.output.filter((each) => !values.includes(each));
    return project(side, [
      ...shared.map((attribute, index) => ({ attribute, value: values[index] ?? attribute })),
      { attribute: rest, value: { ...unseen(others, reason), name: "names" } },
    ]);
  });
  return plan({ kind: "choice", children: [left, right], reason, hasFavourite: false });
}

function haveSameNames({ output }: Plan, other: Plan): boolean {
  return (
    output.length === other.output.length &&
    output.every(({ name }, index) => name.toLowerCase() === other.output[index]?.name.toLowerCase())
  );
}

/** `WidenSetOperationTypes`. With an open schema, columns line up only where the known ones are called alike. */
function aligned(first: Plan, second: Plan, conf: SqlConf, isUnion = false): [Plan, Plan] {
  const open = openReason([...first.output, ...second.output]);
  if (open && !haveSameNames(first, second))
    return [
      first,
      project(
        second,
        first.output.map(({ name }) => named(name, { ...unseen(second.output, open), name: "names" })),
      ),
    ];
  if (first.output.length !== second.output.length)
    giveUp({
      text: `One side has ${plural(first.output.length, "column")} and the other ${second.output.length}`,
      label: "unequal columns",
    });
  const types = first.output.map(({ type }, index) =>
    commonType([type, second.output[index]?.type ?? type], conf),
  );
  const widen = (side: Plan): Plan => {
    const values = side.output.map((attribute, index) =>
      isUnion && mayWiden(attribute, (side === first ? second : first).output[index])
        ? explicitCast(attribute, TYPES.unknown)
        : castInto(attribute, types[index] ?? attribute.type),
    );
    const columns = side.output.map((attribute, index) =>
      values[index] === attribute
        ? passed(attribute)
        : withDoubtOfNulls(named(attribute.name, values[index] ?? attribute)),
    );
    return columns.every(isPassed) ? side : project(side, columns);
  };
  return [widen(first), widen(second)];
}

export function mayWiden({ type }: Attribute, other: Attribute | undefined): boolean {
  return type.kind === "unknown" && other !== undefined && isNumber(other.type);
}

/** What a loop of unknown length makes of `before`, where one round gives `after`. Steps on columns and filters keep the partitions. */
export function afterAnyRepeats(before: Plan, after: Plan, reason: Reason, around: Surroundings): Plan {
  let [node, filters] = [after, false];
  for (; node !== before; node = node.child) {
    if (
      node.kind !== "project" &&
      node.kind !== "filter" &&
      !(node.kind === "unseen" && node.effect === "drops")
    )
      return unknownPlan(reason);
    filters ||= node.kind === "filter";
  }
  const isWidened = widened.has(before) && (!filters || widened.get(before));
  if (isWidened) return before;
  const result = reshaped(
    filters ? where(before, { kind: "unknown", of: "names", reason }, around) : before,
    reason,
  );
  widened.set(result, filters);
  return result;
}

/** The results of `afterAnyRepeats`, with whether they allow for filters. */
const widened = new WeakMap<Plan, boolean>();
