import { bounds, type Count } from "../../../shared/engine/count";
import { formatAmount } from "../../../shared/engine/format";
import { explicitCast } from "../../../shared/engine/frames/analyser/applications";
import { columnNamed, resolved, STAR } from "../../../shared/engine/frames/analyser/column";
import {
  dropColumns,
  nameColumns,
  renameColumn,
  reshaped,
  unpivot,
  withColumns,
} from "../../../shared/engine/frames/analyser/columns";
import { hinted } from "../../../shared/engine/frames/analyser/hints";
import { findName, resolve } from "../../../shared/engine/frames/analyser/resolve";
import {
  dropDuplicates,
  orderBy,
  repartitioned,
  throughObjects,
  where,
} from "../../../shared/engine/frames/analyser/rows";
import { scopeOf, select, type Surroundings } from "../../../shared/engine/frames/analyser/select";
import { setOperation, unionByName, unionOf } from "../../../shared/engine/frames/analyser/set-operations";
import { behaves } from "../../../shared/engine/frames/conf/settings";
import { constant, type Expression, named } from "../../../shared/engine/frames/logical/expression";
import { withCode } from "../../../shared/engine/frames/logical/likeness";
import { type Draw, newDraw, unseededDraw } from "../../../shared/engine/frames/logical/sample-draws";
import { plan, type Plan, project } from "../../../shared/engine/frames/logical/plan";
import { TEXT_SCHEMA } from "../../../shared/engine/frames/queries/written";
import { TYPES } from "../../../shared/engine/frames/values/data-types";
import { hashOf } from "../../../shared/engine/frames/values/identities";
import { attempt, failure, giveUp } from "../../../shared/engine/reason";
import { asDouble, asPair, asString, maybe } from "../../machine/expecting";
import { type Arguments, type Declarations, methods } from "../../machine/native";
import type { Invocation } from "../../machine/runtime";
import { double, isUnknown, type Value } from "../../machine/value";
import { countOf, numberOf } from "../arguments";
import { dialectOf } from "../state";
import { changeCaching } from "./caching";
import { checkpointed } from "./checkpoints";
import { columnsOf, ColumnValue, namedColumn, operandOf } from "./column";
import { classOfEncoder } from "./encoders";
import { joinOf, joinWith } from "./frame-joins";
import { FrameValue } from "./frame-value";
import { aggregatesOf, grouped, groupedByKey } from "./grouping";
import { missingValues } from "./missing-values";
import { withClass } from "./own-code";
import { withOwnFunction } from "./real-data";
import { parsedColumn } from "./sql-text";
import { statFunctions } from "./stat-functions";
import { summaryOf } from "./summaries";
import { toRdd } from "./to-rdd";
import { fieldsOfClass, typedFilter, typedMap } from "./typed-steps";
import { schemaOfValue } from "./types";

type FrameMethod = Declarations<FrameValue>[string];

/** A method that gives a DataFrame from this one alone. */
function step(
  analyse: (input: Plan, args: Arguments, around: Surroundings, call: Invocation) => Plan,
): FrameMethod {
  return (self, args, call) => self.derive(() => analyse(self.plan, args, self.around, call), call);
}

/** A method that gives a DataFrame from this one and its first argument. */
function pairing(
  analyse: (
    left: Plan,
    right: Plan,
    rest: readonly (Value | undefined)[],
    around: Surroundings,
    call: Invocation,
  ) => Plan,
): FrameMethod {
  return (self, [value, ...rest], call) => {
    const other = self.sibling(value, call);
    return self.derive(() => analyse(self.plan, other.plan, rest, self.around, call), call, other);
  };
}

/** Only inside `attempt`. */
function partitionsOf(value: Value): Count {
  const count = countOf(value);
  if (bounds(count).max < 1)
    giveUp(
      failure(
        "invalid-count",
        "must be positive",
        `Spark would fail: the number of partitions (${formatAmount(count)}) must be positive`,
      ),
    );
  return count;
}

function repartition(by: "hash" | "range"): FrameMethod {
  return step((input, args, around, call) => {
    const [first = null] = args;
    const hasCount =
      args.length > 0 &&
      !(first instanceof ColumnValue) &&
      typeof first !== "string" &&
      dialectOf(call.runtime).symbolName(first) === undefined;
    return repartitioned(
      input,
      by,
      hasCount ? partitionsOf(first) : undefined,
      columnsOf(args.slice(hasCount ? 1 : 0), call),
      around,
    );
  });
}

function adding(
  input: Plan,
  pairs: readonly (readonly [Value, Value])[],
  around: Surroundings,
  call: Invocation,
): Plan {
  const columns = pairs.map(
    ([name, value]) =>
      [isUnknown(name) ? "" : asString(name), columnsOf([value], call, "anything")[0] ?? STAR] as const,
  );
  const open = pairs.map(([name]) => name).find(isUnknown);
  // A name that is not known may replace any column.
  return open
    ? reshaped(select(input, [STAR, ...columns.map(([, value]) => value)], around), open.reason)
    : withColumns(input, columns, around);
}

function sampling(child: Plan, fraction: Value | undefined, replaces: boolean, draw: Draw): Plan {
  const share = numberOf(fraction);
  return plan({
    kind: "sample",
    child,
    fraction: share.kind === "known" ? share.value : NaN,
    replaces,
    draw,
  });
}

function seedOf(seed: Value | undefined): string | undefined {
  return typeof seed === "number" || typeof seed === "bigint" ? String(seed) : undefined;
}

/** The methods of Dataset that give another, or lead to one. */
export const FRAME_METHODS = methods<FrameValue>({
  "select(cols*)": step((input, args, around, call) =>
    select(input, columnsOf(args, call, "anything"), around),
  ),
  "selectExpr(exprs*)": step((input, args, around, call) =>
    select(
      input,
      args.map((each) => parsedColumn(each, call)),
      around,
    ),
  ),
  "withColumn(colName, col)": step((input, [name, value], around, call) =>
    adding(input, [[name, value]], around, call),
  ),
  "withColumns(colsMap)": step((input, [map], around, call) =>
    adding(input, [...dialectOf(call.runtime).elementsOf(map)].map(asPair), around, call),
  ),
  "withColumnRenamed(existingName, newName)": step((input, [from, to], around) =>
    renameColumn(input, asString(from), asString(to), around),
  ),
  "withColumnsRenamed(colsMap)": step((input, [map], around, call) =>
    [...dialectOf(call.runtime).elementsOf(map)]
      .map(asPair)
      .reduce((child, [from, to]) => renameColumn(child, asString(from), asString(to), around), input),
  ),
  "to(schema)": step((input, [value], around, call) => {
    const { fields, open } = schemaOfValue(value, call);
    const valueOf = (name: string): Expression =>
      findName([name], scopeOf(input, around)) ?? constant(null, TYPES.null);
    return open
      ? reshaped(input, open)
      : project(
          input,
          fields.map(({ name, type }) => named(name, explicitCast(valueOf(name), type))),
        );
  }),
  "drop(cols*)": step((input, args, around, call) =>
    dropColumns(
      input,
      args.flatMap((each) => (typeof each === "string" ? columnNamed(each) : columnsOf([each], call))),
      around,
    ),
  ),
  "toDF(colNames*)": (self, names, call) => {
    if (names.length > 0) return self.derive(() => nameColumns(self.plan, names.map(asString)), call);
    return self.derive(() => withClass(self.plan, undefined, call.runtime), call).sharingPlanOf(self, true);
  },
  "as|alias(alias?)": (self, [written], call) => {
    const { runtime } = call;
    const [declared] = call.typeArguments();
    const name = written === undefined ? undefined : (dialectOf(runtime).symbolName(written) ?? written);
    if (typeof name === "string")
      return self.derive(() => plan({ kind: "alias", name, child: self.plan }), call);
    const isAlias = call.name === "alias" || (!declared && isUnknown(written));
    const same = self.derive(() => (declared ? withClass(self.plan, declared, runtime) : self.plan), call);
    return isAlias ? same : same.withFields(fieldsOfClass(declared ?? classOfEncoder(written)));
  },
  "filter|where(condition)": (self, [condition], call) =>
    self.derive(() => {
      const { plan: input, around } = self;
      if (condition instanceof ColumnValue) return where(input, condition.column, around);
      return typeof condition === "string" || isUnknown(condition)
        ? where(input, parsedColumn(condition, call, true), around)
        : withOwnFunction(typedFilter(self), self, condition, call);
    }, call),
  "map|flatMap|mapPartitions(func, encoder?)(implicit encoder)": (self, [f], call) =>
    self.derive(() => withOwnFunction(typedMap(self.dataset.objects, f, call), self, f, call), call),
  toJSON: (self, _, call) =>
    self.derive(() => throughObjects(self.dataset.objects, "map", TEXT_SCHEMA), call),
  "unpivot|melt(args*)": step((input, args, around, call) =>
    unpivot(
      input,
      columnsOf(args.slice(0, 1), call),
      columnsOf(args.slice(1, -2), call),
      [asString(args.at(-2)), asString(args.at(-1))],
      around,
    ),
  ),
  "describe|summary(args*)": summaryOf,
  "transpose(args*)": step((_, __, ___, call) =>
    giveUp({
      text: `${call.name} builds a query of its own, which is not modelled`,
      label: "not modelled",
      origin: call.origin(),
    }),
  ),
  "sample(withReplacement|fraction, fraction|seed?, seed?)": step(
    (input, [first, second, third], { conf }) => {
      const draw = (seed: Value | undefined): Draw =>
        seed === undefined ? unseededDraw(conf) : newDraw(seedOf(seed));
      if (typeof first === "boolean") return sampling(input, second, first, draw(third));
      return sampling(input, first, isUnknown(first), isUnknown(first) ? newDraw() : draw(second ?? third));
    },
  ),
  "randomSplit(weights, seed?)": (self, [weights, seed], call) => {
    const dialect = dialectOf(call.runtime);
    const shares = dialect.itemsOf(weights);
    const all = maybe(() => shares.reduce((sum: number, each) => sum + asDouble(each), 0));
    const sorted = (): Plan => orderBy(self.plan, [STAR], false, self.around);
    let from = 0;
    return dialect.arrayOf(
      shares.map((each) => {
        const share = all.kind === "known" ? asDouble(each) / all.value : NaN;
        const draw = newDraw(all.kind === "known" ? seedOf(seed) : undefined, from);
        from += share;
        return self.derive(
          () => sampling(sorted(), all.kind === "known" ? double(share) : undefined, false, draw),
          call,
        );
      }),
    );
  },
  na: missingValues,
  stat: statFunctions,
  "withWatermark(args*)": step((input) => input),
  "withMetadata(columnName, metadata)": step((input, [name], around, call) =>
    adding(input, [[name, new ColumnValue(namedColumn(name))]], around, call),
  ),
  "observe(args*)": step((input, [name], { conf }) => ({
    ...withCode(
      throughObjects(input, "filter", { fields: [] }),
      typeof name === "string" ? hashOf([name]) : 0,
    ),
    keepsMaxRows: behaves(conf, "observationsKeepMaxRows"),
  })),
  "groupBy|rollup|cube(cols*)": (self, keys, call) =>
    grouped(self, columnsOf(keys, call), call.name === "groupBy" ? undefined : call.name),
  "groupingSets(groupingSets, cols*)": (self, [sets, ...keys], call) => {
    const itemsOf = (list: Value = null): readonly Value[] => dialectOf(call.runtime).itemsOf(list);
    return grouped(
      self,
      columnsOf(keys, call),
      itemsOf(sets).map((set) => columnsOf(itemsOf(set), call)),
    );
  },
  "groupByKey(func)(implicit encoder)": (self, [f], call) => groupedByKey(self, f, call),
  "agg(exprs*)": step((input, args, around, call) =>
    select(input, aggregatesOf(args, call), around, { keys: [] }),
  ),
  "distinct|dropDuplicates(colNames*)": step((input, names, around, call) =>
    dropDuplicates(input, names.length > 0 ? columnsOf(names, call) : undefined, around),
  ),
  "sort|orderBy|sortWithinPartitions(cols*)": step((input, args, around, call) =>
    orderBy(input, columnsOf(args, call), call.name !== "sortWithinPartitions", around),
  ),
  "limit|offset(n)": step((child, [rows], _, { name }) =>
    plan({ kind: name === "limit" ? "limit" : "offset", child, rows: numberOf(rows) }),
  ),
  "coalesce(numPartitions)": step((child, [partitions]) =>
    plan({ kind: "coalesce", child, partitions: partitionsOf(partitions) }),
  ),
  "repartition(args*)": repartition("hash"),
  "repartitionByRange(args*)": repartition("range"),
  "hint(name, parameters*)": step((input, [name, ...parameters], around, call) =>
    hinted(
      input,
      {
        name: asString(name).toLowerCase(),
        args: parameters.map((each) =>
          typeof each === "string" ? namedColumn(each) : operandOf(each, call),
        ),
      },
      around,
    ),
  ),
  "join|crossJoin(right, joinExprs|usingColumn|usingColumns?, joinType?)": pairing(joinOf),
  "joinWith(other, condition, joinType?)": joinWith,
  "union|unionAll(other)": pairing((left, right, _, { conf }) => unionOf(left, right, conf)),
  "unionByName(other, allowMissingColumns?)": pairing((left, right, [allowsMissing], { conf }) =>
    unionByName(left, right, allowsMissing !== undefined && allowsMissing !== false, conf),
  ),
  "intersect|intersectAll|except|exceptAll(other)": pairing((left, right, _, { conf }, { name }) =>
    setOperation(name.startsWith("except") ? "except" : "intersect", left, right, name.endsWith("All"), conf),
  ),
  "transform(t)": (self, [f], call) => self.sibling(call.runtime.apply(f, [self]), call),
  "cache|persist|unpersist(level|blocking?)": changeCaching,
  "checkpoint|localCheckpoint(eager?, storageLevel?)": (self, [eager = true], call) =>
    checkpointed(self, eager, call),
  "rdd|javaRDD|toJavaRDD": (self, _, call) => toRdd(self, call),
  "colRegex(colName)": () =>
    new ColumnValue({
      kind: "unknown",
      of: "names",
      reason: { text: "Which columns a pattern matches is not worked out", label: "columns not known" },
    }),
  "apply|col(colName)": (self, [name]) => {
    const column = namedColumn(name);
    const own =
      column.kind === "star" ? undefined : attempt(() => resolve(column, scopeOf(self.plan, self.around)));
    return new ColumnValue(
      column.kind === "star" && !column.path
        ? { ...column, of: self.plan.output }
        : own?.kind === "known"
          ? resolved(own.value)
          : column,
    );
  },
});
