import { attempt, giveUp, type Reason } from "../../reason";
import { behaves, SQL_KEYS, valueOf, type SqlConf } from "../conf/settings";
import {
  type Attribute,
  constant,
  type Expression,
  isApplied,
  isColumn,
  named,
  TRUE,
} from "../logical/expression";
import { aggregateOf, hasRole, keyOf, opaque, readsAny, unseen, withArgs } from "../logical/expression-walks";
import { functionInfo } from "../logical/functions";
import { dropping, isOpenColumn, isRest, mayHold } from "../logical/open-columns";
import { unknownPlan, type Plan } from "../logical/plan";
import { detailOfFrame } from "../logical/window-frame";
import { TYPES } from "../values/data-types";
import { newId } from "../values/identities";
import { applyFunction, explicitCast, nameOf } from "./applications";
import { castInto } from "./coercion";
import { resolved, type Column, type Scope } from "./column";
import { fieldOf } from "../logical/structs";
import { withNullabilityIn } from "./nullability";
import { subqueryOf } from "./subqueries";

/** Gives each name of a column its meaning. Like all of the analyser, it is for use inside `analysed`. */
export function resolve(column: Column, scope: Scope): Expression {
  switch (column.kind) {
    case "name":
      return resolveName(column.path, withVariable(column, scope));
    case "resolved":
      return withNullabilityIn(asHandedOn(column.expression, scope), scope);
    case "alias":
      return resolve(column.child, scope);
    case "cast": {
      const value = explicitCast(resolve(column.child, scope), column.type, column.isTry);
      return column.isLiteral ? { ...value, nullable: false } : value;
    }
    case "function":
      return resolveFunction(column, scope);
    case "over":
      return resolveWindow(column, scope);
    case "subquery":
      return subqueryOf(column.form, column.plan(scope), resolveAll(column.values, scope), scope);
    case "inlined":
      return column.resolve(scope);
    case "star":
      return opaque("struct", expandStar(column, scope));
    case "unknown":
      return { ...unseen(scope.attributes, column.reason), name: column.of };
  }
}

/** A session's variable counts where no column is known to have its name. */
function withVariable({ path, variable }: Column & { kind: "name" }, scope: Scope): Scope {
  return variable && !hasKnown(path, scope)
    ? { ...scope, aliases: [...(scope.aliases ?? []), named(path[0] ?? "", variable())] }
    : scope;
}

/** A column that was taken from an earlier DataFrame's open schema, which a later step may have selected. */
function asHandedOn(expression: Expression, scope: Scope): Expression {
  if (expression.kind !== "application") return expression;
  if (!isOpenColumn(expression))
    return withArgs(
      expression,
      expression.args.map((arg) => asHandedOn(arg, scope)),
    );
  const found = scope.attributes.find((each) =>
    isRest(each)
      ? each.id === expression.args[0].id && mayHold(each, expression.detail)
      : each.id === keyOf(expression),
  );
  return found && !found.rest ? found : expression;
}

/** With each star spread out. */
export function resolveAll(columns: readonly Column[], scope: Scope): Expression[] {
  const all: Expression[] = [];
  for (const column of columns) {
    if (column.kind === "star") all.push(...expandStar(column, scope));
    else all.push(resolve(column, scope));
  }
  return all;
}

/** A plan that is unknown where a step of its analysis gives up. */
export function analysed(analyse: () => Plan): Plan {
  const result = attempt(analyse);
  return result.kind === "known" ? result.value : unknownPlan(result.reason);
}

export function expandStar({ path, except = [], of }: Column & { kind: "star" }, scope: Scope): Expression[] {
  const qualifier = path?.at(-1)?.toLowerCase();
  const all =
    of?.map((each) => withNullabilityIn(each, scope) as Attribute) ??
    scope.attributes.filter((each) => qualifier === undefined || each.qualifier === qualifier);
  if (all.length > 0 || !path)
    return all
      .filter(({ name }) => !except.some((each) => isNamed(name, each, scope.conf)))
      .map((each) => dropping(each, except));
  const owner = resolveName(path, scope);
  if (owner.type.kind === "struct") return owner.type.fields.map(({ name }) => fieldOf(owner, name));
  return [
    {
      ...unseen([owner], {
        text: `The fields of ${path.join(".")} are not known`,
        label: "columns not known",
      }),
      name: "names",
    },
  ];
}

export function isNamed(name: string, wanted: string, conf: SqlConf): boolean {
  return (
    name === wanted ||
    (name.length === wanted.length &&
      name.toLowerCase() === wanted.toLowerCase() &&
      valueOf(conf, SQL_KEYS.caseSensitive) !== true)
  );
}

/** A column that the schema names wins over one that an open schema may hold. */
export function findName(path: readonly string[], scope: Scope): Expression | undefined {
  const scopes: Scope[] = [];
  for (let at: Scope | undefined = scope; at; at = at.next) scopes.push(at);
  for (const at of scopes) {
    const found =
      (at.isOuter ? findAlias(path, scope) : undefined) ??
      findKnown(path, at) ??
      findInRest(path, at, at.aliases === undefined && hasKnown(path, at.next));
    if (found) return found;
  }
  return scopes.map((at) => findAlias(path, at)).find(Boolean);
}

/** Whether it reads a column of this scope, or of one further out. */
export function isOuter(part: Expression, scope: Scope | undefined): boolean {
  return scope !== undefined && (readsAny(part, scope.attributes) || isOuter(part, scope.next));
}

function resolveName(path: readonly string[], scope: Scope): Expression {
  const name = path.join(".");
  const unnamed = scope.attributes.filter((each) => each.name === "");
  const reason: Reason = {
    text: `No column is called ${name}, as far as the schema is worked out`,
    label: `no column ${name}`,
  };
  if (path.includes("_metadata") && !findKnown(path, scope))
    return opaque("_metadata", scope.attributes.slice(0, 1), TYPES.unknown, name);
  const niladic =
    path.length === 1 && /^current_(date|timestamp|user)$/i.test(name)
      ? applyFunction(name.toLowerCase(), [], scope.conf)
      : undefined;
  return (
    findName(path, scope) ??
    niladic ??
    (unnamed.length > 0 ? opaque("either", unnamed, TYPES.unknown, name) : giveUp(reason))
  );
}

function hasKnown(path: readonly string[], scope: Scope | undefined): boolean {
  return scope !== undefined && (findKnown(path, scope) !== undefined || hasKnown(path, scope.next));
}

function findKnown(path: readonly string[], { attributes, parameters, conf }: Scope): Expression | undefined {
  // The name may follow a table, which may follow a database, and fields may follow the name.
  for (const skipped of [1, 2, 3, 0]) {
    const [name, qualifier] = [path[skipped], path[skipped - 1]?.toLowerCase()];
    if (!name) continue;
    const isMeant = (each: Attribute): boolean =>
      isNamed(each.name, name, conf) && (skipped === 0 || each.qualifier === qualifier);
    const own = attributes.find(isMeant);
    // A column takes the letter case in which it is named.
    const found = own
      ? own.name === name
        ? own
        : { ...own, name }
      : parameters?.find(({ attribute }) => isMeant(attribute))?.value;
    if (found) return path.slice(skipped + 1).reduce(fieldOf, found);
  }
  return undefined;
}

function findAlias(
  [name = "", ...fields]: readonly string[],
  { aliases, conf }: Scope,
): Expression | undefined {
  const found = aliases?.find(({ attribute }) => isNamed(attribute.name, name, conf));
  return found && fields.reduce(fieldOf, found.value);
}

/** Where two open schemas could hold it, the optimiser tries each. `mustBeSeen` lets a known column further down win. */
function findInRest(path: readonly string[], scope: Scope, mustBeSeen: boolean): Expression | undefined {
  const rests = scope.attributes.filter(isRest);
  const qualified =
    path.length > 1 ? rests.filter(({ qualifier }) => qualifier === path[0]?.toLowerCase()) : [];
  const isForeign = path.length > 1 && qualified.length === 0 && hasQualifier(path[0] ?? "", scope);
  const [name = "", ...fields] = qualified.length > 0 ? path.slice(1) : path;
  const candidates = (isForeign ? [] : qualified.length > 0 ? qualified : rests).filter((each) =>
    mayHold(each, name),
  );
  const seen = candidates.find(({ rest }) => rest.seen.has(name.toLowerCase()));
  const owners = seen ? [seen] : mustBeSeen || findAlias(path, scope) ? [] : candidates;
  const [only] = owners;
  if (!only) return undefined;
  if (owners.length === 1 && !scope.mayBeAbsent) only.rest.seen.add(name.toLowerCase());
  const options = owners.map((owner) => fieldOf(owner, name));
  return fields.reduce(
    fieldOf,
    options.length === 1 ? fieldOf(only, name) : opaque("either", options, TYPES.unknown, name.toLowerCase()),
  );
}

function hasQualifier(name: string, scope: Scope | undefined): boolean {
  return (
    scope !== undefined &&
    (scope.attributes.some(({ qualifier }) => qualifier === name.toLowerCase()) ||
      hasQualifier(name, scope.next))
  );
}

function resolveFunction(
  { name, args: written, distinct, own }: Column & { kind: "function" },
  scope: Scope,
): Expression {
  const isAggregate = (own ?? functionInfo(name))?.role === "aggregate";
  const inner = (isAggregate && scope.aggregated) || scope;
  const [first] = written;
  if (name === "count" && first?.kind === "star" && !distinct)
    return resolveFunction({ kind: "function", name, args: [resolved(constant(1, TYPES.int))] }, scope);
  const args = resolveAll(written, inner);
  if (own)
    return {
      ...opaque("udf", args, own.type, own.role === "random" ? `${own.id} ${newId()}` : String(own.id)),
      role: own.role,
      isInWorker: own.isInWorker,
      isAppended: own.isAppended,
      code: own.role === "scalar" ? own.code : undefined,
    };
  const [owner, key] = args;
  if (
    name === "item" &&
    owner &&
    key?.kind === "literal" &&
    typeof key.value === "string" &&
    owner.type.kind === "struct"
  )
    return fieldOf(owner, key.value);
  const labelled =
    name === "struct"
      ? written.flatMap((column, index) => [
          constant(
            column.kind === "alias" ? (column.names[0] ?? "") : nameOf(args[index] ?? TRUE),
            TYPES.string,
          ),
          args[index] ?? TRUE,
        ])
      : [];
  const isLabelled = labelled.length > 0 && args.length === written.length;
  const reason: Reason = {
    text: `The function ${name} is not known, so it may also be an aggregate, or from Spark 4 a query`,
    label: `${name} is unknown`,
    cause: { kind: "unsupported" },
  };
  return (
    applyFunction(isLabelled ? "named_struct" : name, isLabelled ? labelled : args, scope.conf, distinct) ?? {
      ...unseen(args, reason),
      name: "function",
    }
  );
}

/** A key that is cast to its own type is computed under its window, and to Spark is then another column. */
export const IDLE_CAST = "idle cast";

function resolveWindow(
  { child, partitionBy, orderBy, frame }: Column & { kind: "over" },
  scope: Scope,
): Expression {
  const applied = withDoubles(resolve(child, { ...scope, aggregated: undefined }));
  // Under a window, a function that we do not know can only be an aggregate or a window function.
  const windowed = hasRole(applied, "unseen")
    ? aggregateOf("unknown", opaque("struct", applied.args))
    : frame && applied.kind === "application"
      ? { ...applied, detail: detailOfFrame(frame) }
      : applied;
  const keys = partitionBy.flatMap((key) =>
    resolveAll([key], scope).map((value) =>
      isColumn(value) && (key.kind === "cast" || key.kind === "function")
        ? { ...opaque(IDLE_CAST, [value], value.type), nullable: value.nullable }
        : value,
    ),
  );
  return {
    ...opaque("over", [windowed, ...keys, ...resolveAll(orderBy, scope)], windowed.type, String(keys.length)),
    nullable:
      windowed.nullable ||
      (!hasRole(windowed, "aggregate") &&
        !isApplied(windowed, "lag") &&
        !isApplied(windowed, "lead") &&
        !behaves(scope.conf, "ranksAreNeverNull")),
  };
}

/** The cast that a moment needs is computed under its window, and keeps that from an earlier one. */
function withDoubles(call: Expression): Expression {
  const isMoment = hasRole(call, "aggregate") && /^(std|var|skewness|kurtosis|corr|covar)/.test(call.name);
  return isMoment
    ? withArgs(
        call,
        call.args.map((arg) => castInto(arg, TYPES.double)),
      )
    : call;
}
