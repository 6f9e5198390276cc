import { nameOf } from "../../../shared/engine/frames/analyser/applications";
import { aliased, applied, resolved, STAR, type Column } from "../../../shared/engine/frames/analyser/column";
import { pivot } from "../../../shared/engine/frames/analyser/columns";
import { unhinted } from "../../../shared/engine/frames/analyser/hints";
import { objectColumns } from "../../../shared/engine/frames/analyser/objects";
import { resolveAll } from "../../../shared/engine/frames/analyser/resolve";
import { dropDuplicates, orderBy, throughObjects } from "../../../shared/engine/frames/analyser/rows";
import {
  type Grouping,
  groupingSets,
  scopeOf,
  select,
  type Surroundings,
} from "../../../shared/engine/frames/analyser/select";
import { unionOf } from "../../../shared/engine/frames/analyser/set-operations";
import { behaves } from "../../../shared/engine/frames/conf/settings";
import { isColumn, type Expression } from "../../../shared/engine/frames/logical/expression";
import { isSameExpression } from "../../../shared/engine/frames/logical/expression-walks";
import { maxRowsOf } from "../../../shared/engine/frames/logical/distinct-keys";
import { isEmptyPlan, plan, type Plan } from "../../../shared/engine/frames/logical/plan";
import { isNumber, TYPES } from "../../../shared/engine/frames/values/data-types";
import { newId } from "../../../shared/engine/frames/values/identities";
import { giveUp, known, unknown, type Maybe, type Reason } from "../../../shared/engine/reason";
import { asPair, asString, maybe } from "../../machine/expecting";
import type { NativeObject } from "../../machine/native";
import type { Invocation } from "../../machine/runtime";
import { hasKind, isUnknown, type Value } from "../../machine/value";
import { dialectOf } from "../state";
import { columnsOf, ColumnValue, namedColumn } from "./column";
import { frameHelper, type FrameValue } from "./frame-value";
import { runAside } from "./running";
import { ownFunction } from "./functions";
import { classOfObjects, ownCodeOf } from "./own-code";
import { withOwnFunction } from "./real-data";
import { OPEN_OBJECTS, typedMap } from "./typed-steps";

interface Pivot {
  readonly column: Column;
  readonly names: Maybe<readonly string[]>;
}

/** "rollup", "cube", or the sets themselves. */
type GroupingForm = string | readonly (readonly Column[])[];

const OTHER_KEY: Reason = {
  text: "A grouping set has a column that is not found among the keys",
  label: "not modelled",
};

function setsOf(
  form: GroupingForm,
  keys: readonly Expression[],
  { plan: rows, around }: FrameValue,
): Grouping["sets"] {
  if (typeof form === "string")
    return groupingSets(
      form,
      keys.map((_, index) => [index]),
    );
  const places = form.map((set) =>
    resolveAll(set, scopeOf(rows, around)).map((key) =>
      keys.findIndex((each) => isSameExpression(each, key)),
    ),
  );
  return places.flat().includes(-1) ? giveUp(OTHER_KEY) : places;
}

/** A `RelationalGroupedDataset`, or a `KeyValueGroupedDataset`. */
export function grouped(
  self: FrameValue,
  keys: readonly Column[],
  form?: GroupingForm,
  pivoted?: Pivot,
  hasOtherValues = false,
): Value {
  const aggregate = (columns: readonly Column[], call: Invocation): Value =>
    self.derive(() => {
      if (pivoted) return pivotOf(self, keys, pivoted, columns);
      const sets =
        form === undefined
          ? undefined
          : setsOf(form, resolveAll(keys, scopeOf(self.plan, self.around)), self);
      return select(self.plan, [...keys, ...columns], self.around, { keys, sets });
    }, call);
  const numbers = (): Column[] =>
    self.plan.output.filter(({ type }) => isNumber(type) || type.kind === "unknown").map(resolved);
  const table: NativeObject = frameHelper(["org.apache.spark.sql.RelationalGroupedDataset"], {
    "agg(exprs*)": (_, args, call) => aggregate(aggregatesOf(args, call), call),
    count: (_, __, call) =>
      aggregate([aliased(applied("count", STAR), keyedFrames.has(table) ? "count(1)" : "count")], call),
    "sum|avg|mean|min|max(colNames*)": (_, names, call) =>
      aggregate(
        (names.length > 0 ? columnsOf(names, call) : numbers()).map((each) =>
          applied(call.name === "mean" ? "avg" : call.name, each),
        ),
        call,
      ),
    "pivot(pivotColumn, values?)": (_, [column, values], call) => {
      const names =
        values === undefined
          ? unknown(VALUES_DECIDE)
          : maybe(() =>
              dialectOf(call.runtime)
                .itemsOf(values)
                .map((each) => call.runtime.show(each)),
            );
      const [by = STAR] = columnsOf([column], call);
      if (values === undefined) findPivotValues(self, by, call);
      return grouped(self, keys, form, { column: by, names });
    },
    "mapGroups|flatMapGroups(f)(implicit encoder)": (_, [f], call) =>
      self.derive(() => {
        const step = typedMap(self.plan, f, call, resolveAll(keys, scopeOf(self.plan, self.around)));
        return hasOtherValues ? step : withOwnFunction(step, self, f, call);
      }, call),
    "flatMapSortedGroups(sortExprs*)(f)(implicit encoder)": (_, __, call) =>
      self.derive(
        () =>
          throughObjects(self.plan, "any", OPEN_OBJECTS, resolveAll(keys, scopeOf(self.plan, self.around))),
        call,
      ),
    keys: (_, __, call) => aggregate([], call),
    "cogroup(other)(f)(implicit encoder)": (_, [other], call) => {
      const sides = [table, other].map((each) => keyedFrames.get(each as object));
      return self.derive(() => cogrouped(sides.map((side) => side ?? giveUp(OTHER_COGROUP))), call);
    },
    "reduceGroups(f)": (_, __, call) => aggregate([someAggregate(fieldColumns(self))], call),
    "as()(implicit encoder)": () => grouped(self, keys, form, pivoted, true),
    // Only the new values and the keys go on.
    "mapValues(f)": (_, __, call) =>
      grouped(
        self.derive(() => self.dataset.objects, call),
        keys,
        form,
        pivoted,
        true,
      ),
  });
  const [key] = keys;
  if (key?.kind === "alias" && key.names[0] === "") keyedFrames.set(table, { frame: self, key: key.child });
  return Object.assign(table, {
    fallback: (reason: Reason, call: Invocation) =>
      /^(agg|sum|avg|mean|min|max)$/.test(call.name)
        ? aggregate([{ kind: "unknown", of: "anything", reason }], call)
        : self.derive(() => giveUp(reason), call),
  });
}

export function groupedByKey(self: FrameValue, f: Value, call: Invocation): Value {
  const [{ runtime }, own] = [call, { ...ownFunction("scalar").own, isAppended: true }];
  const { plan: input, dataset, around } = self;
  const read = objectColumns(input, dataset.fields, around.conf);
  ownCodeOf(runtime).steps.set(own.id, {
    kind: "map",
    f,
    columns: read?.map((each) => ({ name: nameOf(each), type: each.type })) ?? input.output,
    input: classOfObjects(dataset, runtime),
  });
  // On Spark 2 no hint passes the step that adds the key.
  const rows = behaves(around.conf, "hintsAreNotStatistics") ? input : unhinted(input);
  const keyed = rows === input ? self : self.derive(() => rows, call).withFields(dataset.fields);
  return grouped(keyed, [aliased({ kind: "function", name: "udf", args: fieldColumns(self), own }, "")]);
}

/** The columns that a Dataset's objects are made of. */
function fieldColumns({ plan: input, dataset: { fields }, around }: FrameValue): Column[] {
  if (fields?.kind === "unknown") return [{ kind: "unknown", of: "names", reason: fields.reason }];
  const areFound = fields && objectColumns(input, fields, around.conf);
  return areFound ? fields.value.map((name) => ({ kind: "name", path: [name] })) : [STAR];
}

function pivotOf(
  self: FrameValue,
  keys: readonly Column[],
  { column, names }: Pivot,
  aggregates: readonly Column[],
): Plan {
  const mayHaveNoValues = names.kind === "unknown" && self.dataset.query.rows().rows.min === 0;
  return pivot(self.plan, keys, column, aggregates, names, self.around, mayHaveNoValues);
}

function findPivotValues(self: FrameValue, by: Column, call: Invocation): void {
  runAside(
    self.derive(() => pivotValues(self.plan, by, self.around), call),
    call,
  );
}

/** `groupBy(key).pivot(by).count()`. */
export function countsByValue(self: FrameValue, key: Column, by: Column, call: Invocation): Value {
  findPivotValues(self, by, call);
  const counts = [applied("count", STAR)];
  return self.derive(() => pivotOf(self, [key], { column: by, names: unknown(VALUES_DECIDE) }, counts), call);
}

interface Keyed {
  readonly frame: FrameValue;
  readonly key: Column;
}

/** The groupings by a function. */
const keyedFrames = new WeakMap<object, Keyed>();

const OTHER_COGROUP: Reason = {
  text: "cogroup is modelled only after groupByKey, and where both sides have rows to shuffle",
  label: "not modelled",
  cause: { kind: "unsupported" },
};

/** Keys from a function match no partitioning, so both sides are shuffled as their union would be. */
function cogrouped(sides: readonly Keyed[]): Plan {
  const mayBeSingle = ({ frame }: Keyed): boolean =>
    ["single", "vague"].includes(frame.dataset.query.outcome.partitioning.kind);
  // A union would drop it, and with it the task that Spark 2 runs for no rows.
  const isIdleTask = ({ frame }: Keyed): boolean =>
    !behaves(frame.around.conf, "emptyLocalTableHasNoPartitions") &&
    frame.dataset.query.plans.some(isEmptyPlan);
  if (sides.some((side) => mayBeSingle(side) || isIdleTask(side))) giveUp(OTHER_COGROUP);
  const [{ frame }] = sides as [Keyed];
  const both = sides
    .map((each) => select(each.frame.plan, [aliased(each.key, "key"), applied("struct", STAR)], frame.around))
    .reduce((left, right) => unionOf(left, right, frame.around.conf));
  return throughObjects(both, "any", OPEN_OBJECTS, both.output.slice(0, 1));
}

/** One more than `spark.sql.pivotMaxValues`. */
const MOST_PIVOT_VALUES = 10_001;

function pivotValues(input: Plan, column: Column, around: Surroundings): Plan {
  const values = select(input, [column], around);
  // The sort brings along what a value is computed from, so even a single row is still aggregated.
  const isComputed = values.kind === "project" && values.columns.some(({ value }) => !isColumn(value));
  const child =
    isComputed && maxRowsOf(input) <= 1
      ? dropDuplicates(
          select(input, [aliased(column, "value"), STAR], around),
          [namedColumn("value")],
          around,
        )
      : dropDuplicates(values, undefined, around);
  return orderBy(plan({ kind: "limit", child, rows: known(MOST_PIVOT_VALUES) }), [STAR], true, around);
}

const VALUES_DECIDE: Reason = {
  text: "The columns of a pivot are the values in the data",
  label: "columns not known",
  remedy: "List the values in the call",
};

export function someAggregate(args: readonly Column[]): Column {
  return {
    kind: "function",
    name: "udf",
    args,
    own: { id: newId(), role: "aggregate", type: TYPES.unknown },
  };
}

/** Columns, or pairs such as "age" -> "max". */
export function aggregatesOf(args: readonly Value[], call: Invocation): Column[] {
  return args.flatMap((each) => {
    if (each instanceof ColumnValue || isUnknown(each)) return columnsOf([each], call, "anything");
    return (hasKind(each, "tuple") ? [each] : dialectOf(call.runtime).itemsOf(each))
      .map(asPair)
      .map(([name, f]) => {
        const written = asString(f).toLowerCase();
        return applied({ average: "avg", mean: "avg", size: "count" }[written] ?? written, namedColumn(name));
      });
  });
}
