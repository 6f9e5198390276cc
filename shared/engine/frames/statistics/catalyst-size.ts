import { amount, calculate, exactly, times, total, type Amount } from "../../data/amount";
import { behaves, type SqlConf } from "../conf/settings";
import { firstRowsOf, isUniqueByKeys, maxRowsOf } from "../logical/distinct-keys";
import { type Attribute, isColumn, type Rest } from "../logical/expression";
import { conjunctsOf, readsAny, readsOnly } from "../logical/expression-walks";
import { joinKeysOf } from "../logical/join-keys";
import { isNarrower, isRest, lostNames } from "../logical/open-columns";
import type { Plan } from "../logical/plan";
import { childrenOf } from "../logical/plan-walks";
import { ANY_SIZE } from "../scans/relation";
import { defaultSize, isFloating } from "../values/data-types";
import { memoisedUnder } from "../values/memoised";
import { prunedInputsOf } from "./pruned-widths";
import { scanOf } from "./scan-request";

/** `SizeInBytesOnlyStatsPlanVisitor`: the size by which Spark chooses a join before it has run anything. */
export const sizeInBytes: (node: Plan, conf: SqlConf) => Amount = memoisedUnder((node, conf) => {
  const sizes = (): Amount[] => childrenOf(node).map((child) => sizeInBytes(child, conf));
  const ofRows = (rows: Amount): Amount => calculate([rows, widthOf(node.output, 8)], times);
  const scaled = (child: Plan, factor = 1, input = child.output): Amount =>
    calculate(
      [sizeInBytes(child, conf), widthRatio(node, input)],
      (size, ratio) => Math.max(1, Math.floor(times(size, ratio))) * factor,
    );
  switch (node.kind) {
    case "relation":
      return scanOf(node, [], conf).sizeInBytes;
    case "local":
      return ofRows(node.rowCount);
    case "one-row":
      return exactly(1);
    case "range":
      return node.rowCount.kind === "known" ? exactly(8 * node.rowCount.value) : ANY_SIZE;
    case "rdd":
      return exactly(Infinity);
    case "stored":
      return node.sizeInBytes;
    case "unknown":
    case "unseen":
      return ANY_SIZE;
    case "filter":
      return node.child.kind === "relation"
        ? scanOf(node.child, conjunctsOf(node.condition), conf).sizeInBytes
        : scaled(node.child);
    case "project":
      return hull(prunedInputsOf(node, conf).map((input) => scaled(node.child, 1, input)));
    case "window": {
      const first = firstRowsOf(node);
      if (first !== undefined) return ofRows(exactly(first));
      return behaves(conf, "adaptiveByDefault") ? scaled(node.child) : hull([scaled(node.child), ...sizes()]);
    }
    case "aggregate":
      return node.keys.length === 0 ? ofRows(exactly(1)) : scaled(node.child);
    case "expand":
      return scaled(node.child, node.lists.length);
    case "limit":
      return node.rows.kind === "known"
        ? ofRows(amount(Math.min(node.rows.value, maxRowsOf(node.child)), node.rows.value, node.rows.value))
        : ANY_SIZE;
    case "offset":
      return hull([...sizes(), exactly(1)]);
    case "sample":
      return calculate(sizes(), (size = 0) => Math.max(1, Math.ceil(times(size, node.fraction))));
    case "generate": {
      // Spark's plans for INTERSECT ALL and EXCEPT ALL carry other counting columns than ours.
      const { min, max, likely } = sizeInBytes(node.child, conf);
      const slack = node.generator.name === "replicaterows" ? 2 : 1;
      return amount(min / slack, max * slack, likely);
    }
    case "union":
      return total(sizes());
    case "join": {
      if (node.type === "semi" || node.type === "anti") return sizeInBytes(node.left, conf);
      const isBounded =
        ["inner", "left", "right", "full"].includes(node.type) &&
        behaves(conf, "uniqueKeysBoundJoinSize") &&
        // By then floating keys are normalised, and so no longer the unique columns.
        !joinKeysOf(node).left.some(({ type }) => isFloating(type)) &&
        (isUniqueByKeys(node, "left") || isUniqueByKeys(node, "right"));
      const least = Number(behaves(conf, "emptySidesLeaveJoinSize"));
      return isBounded
        ? total(sizes())
        : calculate(sizes(), (left = 1, right = 1) => times(Math.max(left, least), Math.max(right, least)));
    }
    default:
      return hull(sizes());
  }
});

/** The first gives the likely value. */
export function hull(amounts: readonly Amount[]): Amount {
  return amount(
    Math.min(...amounts.map(({ min }) => min)),
    Math.max(...amounts.map(({ max }) => max)),
    amounts[0]?.likely ?? NaN,
  );
}

/** The default size of a column whose type is not known, and of all those that an open schema may have. */
const ANY_COLUMN = amount(1, 1000, 12);
const ANY_COLUMNS = amount(0, Infinity, 120);

function widthOf(attributes: readonly Attribute[], overhead = 0): Amount {
  const sizes = attributes.map(({ rest, type }) =>
    rest ? widthOfRest(rest) : Number.isNaN(defaultSize(type)) ? ANY_COLUMN : exactly(defaultSize(type)),
  );
  return total([exactly(overhead), ...sizes]);
}

function widthOfRest({ only, isLikelyEmpty }: Rest): Amount {
  if (only) return calculate([ANY_COLUMN], (width = 0) => only.length * width);
  return isLikelyEmpty ? { ...ANY_COLUMNS, likely: 0 } : ANY_COLUMNS;
}

/** A column of an open schema that `withColumn` may replace is taken to be no wider than a string. */
const WIDEST_REPLACED = 20;

/** The most that a step takes out of the rest of an open schema that it hands on. */
function lostFrom(given: Attribute, { output }: Plan): number {
  const own = output.find(({ id }) => id === given.id);
  if (!isRest(own) || !isRest(given) || !isNarrower(own, given)) return 0;
  if (own.rest.only) return widthOfRest(given.rest).max - own.rest.only.length * ANY_COLUMN.max;
  const widest = (name: string): number =>
    own.rest.dropped.includes(name) ? ANY_COLUMN.max : WIDEST_REPLACED;
  return lostNames(own, given).reduce((sum, name) => sum + widest(name), 0);
}

/** Columns that both rows have count the same in each, however wide they are. */
function widthRatio(node: Plan, input: readonly Attribute[]): Amount {
  const [own, given] = [widthOf(node.output, 8), widthOf(input, 8)];
  if (own.min === own.max && given.min === given.max) return exactly(own.min / given.min);
  const dropped = input.filter((each) => !readsAny(each, node.output));
  const isTakenOut = (attribute: Attribute): boolean => {
    const value =
      "columns" in node ? node.columns.find((column) => column.attribute === attribute)?.value : undefined;
    return value !== undefined && isColumn(value) && readsOnly(value, dropped);
  };
  const shared = widthOf(
    node.output.filter((each) => readsAny(each, input)),
    8,
  );
  const added = widthOf(node.output.filter((each) => !readsAny(each, input) && !isTakenOut(each)));
  const lost = input.reduce((sum, each) => sum + lostFrom(each, node), widthOf(dropped).max);
  return amount(shared.min / (shared.min + lost), 1 + added.max / shared.min, own.likely / given.likely);
}
