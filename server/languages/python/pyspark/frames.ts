import { resolveAll } from "../../../../shared/engine/frames/analyser/resolve";
import { throughObjects } from "../../../../shared/engine/frames/analyser/rows";
import { scopeOf } from "../../../../shared/engine/frames/analyser/select";
import { withCode } from "../../../../shared/engine/frames/logical/likeness";
import { typeName } from "../../../../shared/engine/frames/values/data-types";
import { giveUp } from "../../../../shared/engine/reason";
import type { NativeObject } from "../../../machine/native";
import { unsupported } from "../../../machine/signals";
import { isUnknown, tuple, unknownValue, type Value } from "../../../machine/value";
import { columnsOf, ColumnValue } from "../../../spark/frames/column";
import { likenessOf } from "../../../spark/frames/constants";
import type { FrameValue } from "../../../spark/frames/frame-value";
import { reportAction } from "../../../spark/frames/running";
import { schemaOfValue, TypeValue, valueOfType } from "../../../spark/frames/types";
import { runInTasks } from "../../../spark/tasks";
import { DictValue } from "../library/dict";
import { isTrue } from "../library/equality";
import { itemsOf } from "../library/iteration";
import { listOf, ListValue, openList } from "../library/list";
import { pythonObject, table, type Call, type Member, type Members } from "../library/object";
import { itemOf } from "../library/operators";
import { asColumn } from "./functions";
import { flattened, forward, given, isCollection, jvm, knownAtRunTime, looselyFlattened, toJvm } from "./jvm";
import { usesArrow } from "./local-data";
import { listResult } from "./rdd-actions";
import { typeInPython } from "./types";

const overColumns: Member<NativeObject> = (self, args, call) =>
  jvm(self, call.name, flattened(args, call), call);

const sort: Member<FrameValue> = (self, args, call) => {
  const ascending = call.keywords.get("ascending") ?? true;
  const directions = isCollection(ascending) ? itemsOf(ascending, call.runtime) : undefined;
  const keys = flattened(args, call).map((key, index) =>
    isTrue(directions ? (directions[index] ?? true) : ascending, call.runtime)
      ? key
      : jvm(asColumn(key, call), "desc", [], call),
  );
  return jvm(self, call.name, keys, call);
};

const join: Member<FrameValue> = (self, [other, on, how], call) => {
  const keys = isCollection(on) ? looselyFlattened([on], call) : undefined;
  const condition = keys?.some((key) => key instanceof ColumnValue || isUnknown(key))
    ? (keys.find(isUnknown) ?? keys.reduce((all, key) => jvm(all, "&&", [key], call)))
    : given(on);
  return jvm(self, "join", [other, condition, given(how)], call);
};

function sample(self: FrameValue, args: readonly (Value | undefined)[], call: Call): Value {
  const [first, second, third] = Array.from(args, given);
  const isShifted = first !== undefined && typeof first !== "boolean";
  // PySpark draws a seed of its own, so none is left to the JVM.
  return jvm(
    self,
    "sample",
    isShifted ? [false, first, second ?? third ?? null] : [first ?? false, second, third ?? null],
    call,
  );
}

/** The functions of pandas and Arrow get a partition's rows, or a group's, and give any others. */
function throughPandas(
  self: FrameValue,
  f: Value,
  schema: Value,
  keys: readonly Value[] | undefined,
  call: Call,
): Value {
  runInTasks(f, call.runtime);
  return self.derive(() => {
    const groupedBy = keys && resolveAll(columnsOf(keys, call), scopeOf(self.plan, self.around));
    const step = throughObjects(self.plan, "any", schemaOfValue(toJvm(schema, call), call), groupedBy);
    return withCode(step, likenessOf(f, call));
  }, call);
}

const statistic: Member<FrameValue> = (self, args, call) =>
  jvm(jvm(self, "stat", [], call), call.name, args, call);

const unplanned: Member<FrameValue> = (self, _, call) =>
  self.derive(() => giveUp({ ...unsupported(call.name).reason, origin: call.origin() }), call);

/** A member that may run jobs on the DataFrame, and gives nothing that has partitions we know. */
const unfollowed: Member<FrameValue> = (self, args, call) => (
  self.noteOwnPlanMayRun(call.runtime),
  knownAtRunTime(self, args, call)
);

const groupings = new WeakMap<object, { readonly frame: FrameValue; readonly keys: readonly Value[] }>();

const group: Member<FrameValue> = (frame, args, call) => {
  const keys = flattened(args, call);
  const grouped = jvm(frame, call.name.replace("groupby", "groupBy"), keys, call) as NativeObject;
  groupings.set(grouped, { frame, keys });
  return grouped;
};

function applyToGroups(self: NativeObject, f: Value, schema: Value | undefined, call: Call): Value {
  const { frame, keys } = groupings.get(self) ?? {};
  if (!frame) throw unsupported(`${call.name} after a pivot`);
  return throughPandas(
    frame,
    f,
    schema ?? unknownValue(unsupported("The schema of a grouped map").reason),
    keys,
    call,
  );
}

export const GROUPED_MEMBERS = table<NativeObject>({
  "agg(exprs*)": forward(),
  "count()": forward(),
  "sum|avg|mean|min|max(cols*)": overColumns,
  "pivot(pivot_col, values?)": forward(),
  "applyInPandas|applyInArrow|apply(func|udf, schema?)": (self, [f, schema], call) =>
    applyToGroups(self, f, schema, call),
  "cogroup(other)": (self) =>
    pythonObject("pyspark.sql.PandasCogroupedOps", {
      "applyInPandas|applyInArrow(func, schema)": (_, args, call) => {
        const { frame } = groupings.get(self) ?? {};
        return frame ? unplanned(frame, args, call) : unknownValue(unsupported(call.name).reason);
      },
    }),
});

const subsetOf = (subset: Value | undefined): Value | undefined =>
  typeof subset === "string" ? tuple(subset) : given(subset);

const MISSING_VALUES: Members<FrameValue> = {
  "dropna(how?, thresh?, subset?)": (self, [how = "any", least, subset], call) =>
    jvm(jvm(self, "na", [], call), "drop", [given(least) ?? how, subsetOf(subset)], call),
  "fillna(value, subset?)": (self, [value, subset], call) =>
    jvm(jvm(self, "na", [], call), "fill", [value, subsetOf(subset)], call),
  "replace(to_replace, value?, subset?)": (self, [old, , subset], call) => {
    const replaced =
      old instanceof DictValue || old instanceof ListValue || isUnknown(old) ? old : tuple(old);
    return jvm(jvm(self, "na", [], call), "replace", [subsetOf(subset) ?? "*", replaced], call);
  },
};

/** `df.na` and `df.stat`, whose methods the DataFrame has too. */
function aliases(self: FrameValue, names: Readonly<Record<string, string>>): Value {
  const members = Object.entries(names).map(([name, own]): [string, Member<unknown>] => [
    `${name}(args*, **)`,
    (_, args, { runtime, keywords }) => runtime.call(runtime.attribute(self, own), args, keywords),
  ]);
  return pythonObject("pyspark.sql.DataFrameFunctions", Object.fromEntries(members));
}

/** The methods of a DataFrame that give another, or lead to one. */
export const FRAME_TRANSFORMATIONS: Members<FrameValue> = {
  ...MISSING_VALUES,
  "select|selectExpr|drop|toDF(cols*)": overColumns,
  "hint(name, parameters*)": overColumns,
  "repartition|repartitionByRange(numPartitions, cols*)": overColumns,
  "dropDuplicates|drop_duplicates(subset?, more*)": (self, args, call) => {
    const names = flattened(args, call);
    // No columns are not all columns: one row is left.
    return names.length === 0 && isCollection(args[0])
      ? unplanned(self, args, call)
      : jvm(self, "dropDuplicates", names, call);
  },
  "groupBy|groupby|rollup|cube(cols*)": group,
  "groupingSets(groupingSets, cols*)": (self, [sets, ...keys], call) =>
    jvm(self, call.name, [sets, ...flattened(keys, call)], call),
  "sort|orderBy|sortWithinPartitions(cols*, **)": sort,
  "agg(exprs*)": forward(),
  "filter|where(condition)": forward(),
  "withColumn(colName, col)": forward(),
  "withColumns|withColumnsRenamed(colsMap)": forward(),
  "withColumnRenamed(existing, new)": forward(),
  "alias|to|colRegex|limit|offset|coalesce(alias|schema|colName|num|numPartitions)": forward(),
  "distinct|cache()": forward(),
  "persist|unpersist(storageLevel|blocking?)": forward(),
  "checkpoint|localCheckpoint(eager?, storageLevel?)": forward(),
  "withWatermark|withMetadata|observe|describe|summary|transpose(args*, **)": forward(),
  "join(other, on?, how?)": join,
  "crossJoin|union|unionAll|intersect|intersectAll|exceptAll(other)": forward(),
  "subtract(other)": forward("except"),
  "unionByName(other, allowMissingColumns?)": forward(),
  "sample(withReplacement?, fraction?, seed?)": sample,
  "sampleBy(col, fractions, seed?)": statistic,
  "randomSplit(weights, seed?)": forward(),
  "unpivot|melt(ids, values, variableColumnName, valueColumnName)": (self, args, call) =>
    jvm(
      self,
      "unpivot",
      args.filter((each) => each !== null),
      call,
    ),
  "transform(func, args*, **)": (self, [f, ...args], call) =>
    self.sibling(call.runtime.call(f, [self, ...args], call.keywords), call),
  "mapInPandas|mapInArrow(func, schema, barrier?)": (self, [f, schema], call) =>
    throughPandas(self, f, schema, undefined, call),
  "crosstab(col1, col2)": statistic,
  "freqItems(cols, support?)": statistic,
  "dropDuplicatesWithinWatermark|lateralJoin(args*, **)": unplanned,
};

export const FRAME_MEMBERS = table<FrameValue>({
  ...FRAME_TRANSFORMATIONS,
  "write|columns|sparkSession": forward(),
  "exists|scalar()": forward(),
  // Unlike Scala's, it shares its plan with `collect`, which may then find its shuffles done.
  rdd: (self, _, call) => {
    self.lendOwnPlanToRdd();
    const rdd = jvm(self, "rdd", [], call);
    self.sharePlan();
    return rdd;
  },
  sql_ctx: forward("sparkSession"),
  schema: (self, _, call) => typeInPython(jvm(self, "schema", [], call), call),
  dtypes: (self, _, call) => {
    const schema = jvm(self, "schema", [], call);
    if (!(schema instanceof TypeValue) || schema.type.kind !== "struct")
      return isUnknown(schema) ? openList(schema.reason, call.runtime) : schema;
    return listOf(
      schema.type.fields.map(({ name, type }) =>
        tuple(name, type.kind === "unknown" ? valueOfType(type) : typeName(type)),
      ),
      call.runtime,
    );
  },
  na: (self) => aliases(self, { drop: "dropna", fill: "fillna", replace: "replace" }),
  stat: (self) =>
    aliases(self, {
      sampleBy: "sampleBy",
      crosstab: "crosstab",
      freqItems: "freqItems",
      corr: "corr",
      cov: "cov",
      approxQuantile: "approxQuantile",
    }),
  "isStreaming|is_cached|storageLevel|_jdf|writeStream": unfollowed,
  "corr|cov(col1, col2, method?)": statistic,
  "approxQuantile(col, probabilities, relativeError)": statistic,
  "toLocalIterator(prefetchPartitions?)": (self, _, call) => jvm(self, "toLocalIterator", [], call),
  "pandas_api|to_koalas|to_pandas_on_spark(args*, **)": unfollowed,
  "inputFiles|isLocal|semanticHash|sameSemantics(other?)": knownAtRunTime,
  "toJSON(use_unicode?)": (self, _, call) => jvm(jvm(self, "toJSON", [], call), "rdd", [], call),
  "writeTo(table)": forward(),
  "count|first|isEmpty()": forward(),
  "collect()": listResult(forward()),
  "take|tail(num)": listResult(forward()),
  "head(n?)": forward(),
  "toPandas|toArrow()": (self, _, call) => {
    const throughArrow = call.name === "toArrow" || usesArrow(self.session);
    if (throughArrow && !call.runtime.platform.isRunning)
      reportAction(self, { kind: "collect", throughArrow }, call);
    else jvm(self, "collect", [], call);
    const text = `The result of ${call.name} is known only when the job runs on Spark`;
    const likelyLength = self.dataset.query.rows().rows.likely;
    const reason = { text, label: `depends on ${call.name}`, origin: call.origin(), likelyLength };
    // It can write files.
    call.runtime.outside.partyOf(reason).kind = "library";
    return unknownValue(reason);
  },
  "show(n?, truncate?, vertical?)": (self, [rows = 20, truncate = true, vertical = false], call) =>
    jvm(self, "show", [rows, truncate === true ? 20 : truncate === false ? 0 : truncate, vertical], call),
  "foreach|foreachPartition(f)": (self, args, call) => (jvm(self, call.name, args, call), null),
  "printSchema|explain(args*, **)": (self, _, call) => jvm(self, call.name, [], call),
  "createOrReplaceTempView|createTempView|registerTempTable|createGlobalTempView|createOrReplaceGlobalTempView(name)":
    forward(),
  "__getattr__(name)": (self, [name], call) => {
    const { output } = self.plan;
    const isLacking =
      output.length > 0 && output.every((each) => each.name !== name && each.name !== "" && !each.rest);
    return isLacking
      ? unknownValue(unsupported(`The attribute ${String(name)}`).reason)
      : jvm(self, "col", [name], call);
  },
  "__getitem__(item)": (self, [item], call) => {
    if (item instanceof ColumnValue) return jvm(self, "filter", [item], call);
    if (item instanceof ListValue || isCollection(item)) return call.runtime.invoke(self, "select", [item]);
    return jvm(
      self,
      "col",
      [typeof item === "number" ? itemOf(jvm(self, "columns", [], call), item, call.runtime) : item],
      call,
    );
  },
});
