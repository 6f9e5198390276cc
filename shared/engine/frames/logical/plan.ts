import type { Trial } from "../../data/contents";
import type { Count } from "../../count";
import { exactly, type Amount } from "../../data/amount";
import type { Field, Row } from "../../data/types";
import { attempt, failure, giveUp, need, type Maybe, type Reason } from "../../reason";
import type { NamedCount } from "../conf/settings";
import type { Relation } from "../scans/relation";
import type { Cells } from "../values/cells";
import { TYPES } from "../values/data-types";
import { newId } from "../values/identities";
import type { Draw } from "./sample-draws";
import {
  attributesOf,
  isPassed,
  newAttribute,
  restAttribute,
  unknownConstant,
  type Application,
  type Attribute,
  type Expression,
  type Named,
} from "./expression";
import { conjunction } from "./expression-walks";
import { isNarrower } from "./open-columns";
import type { Partitioning } from "./partitioning";

/** A query whose columns are settled, as Catalyst's analyser leaves it and its optimiser rewrites it. */
export type Plan = Step & {
  readonly output: readonly Attribute[];
  /** Marks the repartition that gives the whole query its partitions. */
  readonly isRoot?: boolean;
  /** Marks one whose shuffle adaptive execution likely keeps, or puts back, though it has no rows. */
  readonly isRequired?: boolean;
  /** Marks the last step of a query that has a WITH clause, with an id for that. */
  readonly withClause?: number;
};

export type PlanOf<Kind extends Step["kind"]> = Plan & { readonly kind: Kind };

export type Step = LeafStep | UnaryStep | JoinStep | UnionStep | SetStep | ChoiceStep;

type LeafStep =
  | RelationStep
  /** `Seq(…).toDF`, VALUES, or a command's result. `rows` is absent where they are too many, or not known. */
  | {
      readonly kind: "local";
      readonly rowCount: Amount;
      readonly rows?: readonly Cells[];
      readonly reason?: Reason;
      /** For a local run: all its rows as they are, or the step that was folded into it. */
      readonly exact?: { readonly rows: readonly Cells[] } | { readonly folded: Plan };
    }
  /** SELECT without FROM. */
  | { readonly kind: "one-row" }
  | {
      readonly kind: "range";
      readonly start: number;
      readonly step: number;
      readonly rowCount: Maybe<number>;
      readonly slices?: NamedCount;
    }
  | {
      readonly kind: "rdd";
      /** As for a step on objects. */
      readonly code?: number;
      readonly id: number;
      readonly partitions: Count;
      readonly rowCount: Amount;
      readonly before: Count;
      readonly held?: { readonly rows: readonly Row[]; readonly mostBytes: readonly number[] };
      /** The query whose rows the RDD has, perhaps changed. */
      readonly madeOf?: Plan;
    }
  | StoredStep
  /** Any plan at all, or with `isScan` one that only reads files. */
  | { readonly kind: "unknown"; readonly reason: Reason; readonly isScan?: boolean };

/** Of a local table with more rows than this, only their number is kept. */
export const MOST_LOCAL_ROWS = 2000;

/** Files, a table or a database. Its output is the data columns, then the partition columns. */
interface RelationStep {
  readonly kind: "relation";
  readonly relation: Relation;
  /** Conditions that may reach the scan, through steps that we cannot see. */
  readonly perhaps?: readonly Expression[];
  readonly dynamic?: readonly DynamicPruning[];
}

/** Only the partitions are read in which `key` is among the values of `by` in another side of a join. */
export interface DynamicPruning {
  readonly key: Expression;
  readonly source: Plan;
  readonly by: Expression;
  /** False where it depends on whether that side is broadcast. */
  readonly isCertain: boolean;
}

/** A cached or checkpointed plan, whose partitions were settled when it was stored. */
export interface StoredStep {
  readonly kind: "stored";
  readonly by: "cache" | "checkpoint";
  readonly id: number;
  /** Optimised, with its output in the same order. */
  readonly source: Plan;
  readonly partitions: Count;
  /** Over the output of `source`. */
  readonly partitioning: Partitioning;
  readonly sizeInBytes: Amount;
  /** Whether adaptive execution runs it, and so any query that reads it. */
  readonly isAdaptive: boolean;
  /** Whether it may remember the columns by which its rows are spread or sorted. */
  readonly mayKeepLayout: boolean;
  /** Whether the optimiser still knows the conditions that its rows meet. */
  readonly keepsConstraints: boolean;
  /** The tasks that fill it, before those that read it. */
  readonly before: Count;
  /** Whether an action has read it. */
  readonly isFilled: boolean;
}

export type UnaryStep = { readonly child: Plan } &
  /** After a join with USING it `hides` the keys of each side, which can still be named. */
  (
    | { readonly kind: "project"; readonly columns: readonly Named[]; readonly hides?: boolean }
    | { readonly kind: "filter"; readonly condition: Expression }
    /** `columns` hold the aggregate functions. Grouping `sets` list positions among the keys. */
    | {
        readonly kind: "aggregate";
        readonly keys: readonly Expression[];
        readonly columns: readonly Named[];
        readonly sets?: readonly (readonly number[])[];
        /** It was written as DISTINCT or `dropDuplicates`, which the rules on unions can tell. */
        readonly dropsDuplicates?: boolean;
        /** Why a subquery may give its one row, of which Spark then knows no partitioning. */
        readonly mayBeMerged?: Reason;
      }
    /** Adds `columns`, each a function over the same window. Each task sends it at most `rankLimit` rows for a key. */
    | {
        readonly kind: "window";
        readonly columns: readonly Named[];
        readonly partitionBy: readonly Expression[];
        readonly orderBy: readonly Expression[];
        readonly rankLimit?: number;
        /** It hands on the keys of a correlated subquery as results of its own, so pruning leaves it. */
        readonly isKept?: boolean;
      }
    | { readonly kind: "generate"; readonly generator: Application; readonly generated: readonly Attribute[] }
    /** One row for each list of values, as grouping sets and unpivot need. */
    | {
        readonly kind: "expand";
        readonly lists: readonly (readonly Expression[])[];
        readonly attributes: readonly Attribute[];
      }
    | {
        readonly kind: "sort";
        readonly order: readonly Expression[];
        readonly isGlobal: boolean;
        /** The query sorts the same rows elsewhere too. */
        readonly isRepeated?: boolean;
      }
    | {
        readonly kind: "limit" | "offset";
        readonly rows: Maybe<number>;
        /** Of an offset: Catalyst has pushed a limit below it, and no longer sees how few rows there are. */
        readonly hidesRows?: boolean;
        readonly endsCommonTable?: boolean;
      }
    /** The first rows of each partition. */
    | { readonly kind: "local-limit"; readonly rows: number }
    | { readonly kind: "coalesce"; readonly partitions: Count }
    /** Without keys, by hash means round robin. */
    | {
        readonly kind: "repartition";
        readonly by: "hash" | "range" | "rebalance";
        readonly keys: readonly Expression[];
        readonly partitions?: Count;
        /** Without a number, early releases take that of the setting at the call. */
        readonly setWidth?: NamedCount;
        /** A table that asks for this shuffle before a write gives its own target size. */
        readonly advisoryBytes?: number;
        /** Several uses of a common table read it, so none of them moves a step below it. */
        readonly isShared?: boolean;
      }
    | { readonly kind: "sample"; readonly fraction: number; readonly replaces: boolean; readonly draw?: Draw }
    /** The user's own function over objects. With `groupedBy` it takes the rows of each key together. */
    | {
        readonly kind: "objects";
        readonly effect: "filter" | "map" | "any";
        readonly id: number;
        /** Equal for steps with the same function, which Spark may take for one. */
        readonly code?: number;
        /** Catalyst knows that it adds no rows, as of `observe`. */
        readonly keepsMaxRows?: boolean;
        readonly attributes: readonly Attribute[];
        readonly groupedBy?: readonly Expression[];
        /** For a filter: the columns that its objects are made of, where those are known. */
        readonly reads?: readonly Expression[];
        readonly trial?: Trial;
      }
    /** Steps that we cannot see: they drop columns, or may aggregate and use windows as a select can. */
    | { readonly kind: "unseen"; readonly effect: "drops" | "selects"; readonly reason: Reason }
    /** Inside a subquery: see `domains.ts`. With a `condition` it keeps the outer values that match no row. */
    | {
        readonly kind: "domain";
        readonly attributes: readonly Attribute[];
        readonly slots: readonly number[];
        readonly condition?: Expression;
      }
    /** The top of a query whose rows are written. The writer sorts each partition in `order`. */
    | {
        readonly kind: "write";
        readonly order?: readonly Expression[];
        /** Whether it may name its folders by a text. */
        readonly hasTextFolders?: boolean;
        /** Spark may then reorder, rename or cast the columns, in a projection that our plan lacks. */
        readonly isIntoTable?: boolean;
      }
    /** These two are gone once the analysis is finished. */
    | { readonly kind: "alias"; readonly name: string }
    | { readonly kind: "hint"; readonly hint: JoinHint }
  );

export type JoinHint = "broadcast" | "merge" | "shuffle-hash" | "replicate";

/** An existence join adds a column that says whether a left row has a match. */
export type JoinType = "inner" | "cross" | "left" | "right" | "full" | "semi" | "anti" | "existence";

interface JoinStep {
  readonly kind: "join";
  readonly type: JoinType;
  readonly left: Plan;
  readonly right: Plan;
  readonly condition: Expression;
  readonly hints?: readonly [left: JoinHint | undefined, right: JoinHint | undefined];
  readonly exists?: Attribute;
  /** From NOT IN, where a null on either side counts as a match. */
  readonly isNullAware?: boolean;
  /** `LeftSingle`, a left join that fails at a second match, and that few rules touch. */
  readonly isSingle?: boolean;
  /** A step above needs its rows together by its keys, so that a shuffle for the join would spare one there. */
  readonly sparesShuffle?: boolean;
}

interface UnionStep {
  readonly kind: "union";
  readonly children: readonly [Plan, ...Plan[]];
  /** Its first input holds a whole WITH query, whose tables Spark may read under aliases that we do not see. */
  readonly hasHiddenAliases?: boolean;
}

interface SetStep extends Pick<UnionStep, "hasHiddenAliases"> {
  readonly kind: "intersect" | "except";
  readonly left: Plan;
  readonly right: Plan;
  readonly keepsDuplicates: boolean;
  /** On Spark 2, for the join that it becomes. */
  readonly hints?: JoinStep["hints"];
}

/** One of these, as a branch of the job or an unknown fact turns out. The first is the likely one, if any is. */
interface ChoiceStep {
  readonly kind: "choice";
  readonly children: readonly [Plan, ...Plan[]];
  readonly reason: Reason;
  readonly hasFavourite: boolean;
}

// V8 is several times slower at a spread that adds a key than at `Object.assign`.

export function leaf<Leaf extends LeafStep>(step: Leaf, output: readonly Attribute[]): Leaf & Plan {
  return Object.assign({}, step, { output }) as Leaf & Plan;
}

/** A step over other plans, with the output that follows from theirs. */
export function plan<Own extends Exclude<Step, LeafStep>>(step: Own): Own & Plan {
  return Object.assign({}, step, { output: outputOf(step) }) as Own & Plan;
}

export function unknownPlan(reason: Reason, isScan = false): Plan {
  return leaf({ kind: "unknown", reason, isScan }, [restAttribute(reason)]);
}

export function emptyPlan(output: readonly Attribute[]): Plan {
  return leaf({ kind: "local", rowCount: exactly(0), rows: [] }, output);
}

/** It gives one row, even for none. */
export function isKeylessAggregate(node: Plan): boolean {
  return node.kind === "aggregate" && node.keys.length === 0;
}

export function isEmptyPlan(node: Plan): boolean {
  return node.kind === "local" && node.rowCount.max === 0;
}

export function project(child: Plan, columns: readonly Named[]): Plan {
  return plan({ kind: "project", child, columns });
}

export function filter(child: Plan, conjuncts: readonly Expression[]): Plan {
  return conjuncts.length === 0 ? child : plan({ kind: "filter", child, condition: conjunction(conjuncts) });
}

/** The plan's rows under other attributes, by position. */
export function withOutput(child: Plan, output: readonly Attribute[]): Plan {
  const columns = output.map((attribute, index) => ({
    attribute,
    value: child.output[index] ?? unknownConstant(attribute.type),
  }));
  return columns.length === child.output.length && columns.every(isPassed) ? child : project(child, columns);
}

/** The plan under a projection that Spark has too, which gives each column an alias of its own name. */
export function underAliases(child: Plan): Plan {
  return withOutput(
    child,
    child.output.map((each) => ({ ...each, id: newId(), isCopy: false })),
  );
}

/** A projection that passes all of its input's columns on as they are. */
export function isNoopProject(node: Plan): node is PlanOf<"project"> {
  return (
    node.kind === "project" &&
    node.columns.length === node.child.output.length &&
    node.columns.every((column, index) => {
      const given = node.child.output[index];
      return isPassed(column) && column.attribute.id === given?.id && !isNarrower(column.attribute, given);
    })
  );
}

/** A projection that keeps its input's columns in their order, under any names. */
export function isRenaming(node: Plan): node is PlanOf<"project"> {
  return (
    node.kind === "project" &&
    node.columns.length === node.child.output.length &&
    node.columns.every(
      ({ value }, index) => value.kind === "attribute" && value.id === node.child.output[index]?.id,
    )
  );
}

/** `RemoveRedundantAliases` leaves nothing of a projection that gives each column the name that it has. */
export function hasRedundantAliases(node: Plan): node is PlanOf<"project"> {
  return (
    isRenaming(node) &&
    node.output.every(({ name, rest }, index) => !rest && name === node.child.output[index]?.name)
  );
}

/** A projection that only gives columns new ids, for which Spark has no step. */
export function isCopyProject(node: Plan): node is PlanOf<"project"> {
  return (
    node.kind === "project" &&
    node.columns.length === node.child.output.length &&
    node.columns.every(({ attribute, value }, index) => {
      const given = node.child.output[index];
      const isSame = value.kind === "attribute" && value.id === given?.id && !isNarrower(attribute, given);
      return isSame && (attribute.id === value.id || (attribute.isCopy && attribute.name === value.name));
    }) &&
    !node.columns.every(isPassed)
  );
}

function outputOf(step: Exclude<Step, LeafStep>): readonly Attribute[] {
  switch (step.kind) {
    case "project":
      return step.columns.map(({ attribute, value }) => (value.nullable ? orNull(attribute) : attribute));
    case "aggregate":
      return step.columns.map(({ attribute }) => attribute);
    case "window":
      return [...step.child.output, ...step.columns.map(({ attribute }) => attribute)];
    case "generate":
      return [...step.child.output, ...step.generated];
    case "expand":
      return step.attributes;
    case "domain":
      return [...step.attributes, ...(step.condition ? step.child.output.map(padded) : step.child.output)];
    case "objects":
      return step.effect === "filter" ? step.child.output : step.attributes;
    case "alias":
      return step.child.output.map((attribute) => ({ ...attribute, qualifier: step.name.toLowerCase() }));
    case "join":
      return joinOutput(step);
    case "union":
    case "choice":
      return step.children[0].output.map((attribute, index) => {
        if (attribute.nullable || !step.children.some(({ output }) => output[index]?.nullable))
          return attribute;
        const isOpen = step.children.every(
          ({ output }) => !output[index]?.nullable || output[index].mayBeRequired,
        );
        return isOpen ? { ...orNull(attribute), mayBeRequired: true } : orNull(attribute);
      });
    case "intersect":
      return step.left.output.map((each, index) =>
        each.nullable && step.right.output[index]?.nullable === false ? { ...each, nullable: false } : each,
      );
    case "except":
      return step.left.output;
    default:
      return step.child.output;
  }
}

function joinOutput({ type, left, right, exists }: JoinStep): readonly Attribute[] {
  if (type === "semi" || type === "anti" || type === "existence")
    return exists ? [...left.output, exists] : left.output;
  return [
    ...(type === "right" || type === "full" ? left.output.map(padded) : left.output),
    ...(type === "left" || type === "full" ? right.output.map(padded) : right.output),
  ];
}

/** A column of the open side of an outer join, which Spark too takes for nullable. */
function padded(attribute: Attribute): Attribute {
  return attribute.mayBeRequired ? { ...attribute, nullable: true, mayBeRequired: false } : orNull(attribute);
}

function orNull(attribute: Attribute): Attribute {
  return attribute.nullable ? attribute : { ...attribute, nullable: true };
}

export function partitionAttributesOf({ output, relation }: PlanOf<"relation">): readonly Attribute[] {
  return output.slice(output.length - relation.partitionColumns.length);
}

export function relationPlan(relation: Relation): Plan {
  const isData = ({ name }: Field): boolean =>
    !relation.partitionColumns.some((each) => each.name.toLowerCase() === name.toLowerCase());
  const data = {
    ...relation.schema,
    fields: relation.schema.fields.filter(isData).map((field) => ({ ...field, nullable: true })),
  };
  return leaf({ kind: "relation", relation }, [
    ...attributesOf(data),
    ...attributesOf({ fields: relation.partitionColumns }),
  ]);
}

const PAST_A_DOUBLE: Reason = {
  text: "The ends of the range are too large for its rows to be counted",
  label: "rows not known",
};

/** `spark.range`. Only inside `attempt`. */
export function rangePlan(
  start: Maybe<number>,
  end: Maybe<number>,
  step: Maybe<number>,
  slices: NamedCount | undefined,
): Plan {
  const rowCount = attempt(() => {
    const [from, until] = [need(start), need(end)];
    if (![from, until].every(Number.isSafeInteger) && Number.isSafeInteger(until - from))
      giveUp(PAST_A_DOUBLE);
    return Math.max(0, Math.ceil((until - from) / need(step)));
  });
  if (step.kind === "known" && step.value === 0)
    giveUp(failure("invalid-count", "step of 0", "Spark would fail: the step of a range cannot be 0"));
  const valueOf = (number: Maybe<number>): number => (number.kind === "known" ? number.value : 1);
  return leaf({ kind: "range", start: valueOf(start), step: valueOf(step), rowCount, slices }, [
    newAttribute("id", TYPES.long, false),
  ]);
}
