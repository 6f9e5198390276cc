import { bounds, likelyOf, range, withLikely, type Count } from "../../count";
import { amount, type Amount } from "../../data/amount";
import { formatAmount } from "../../format";
import { lazy } from "../../lazy";
import { unknown, type Reason } from "../../reason";
import { SQL_KEYS, valueOf, type NamedCount, type SqlConf } from "../conf/settings";
import { type Expression } from "../logical/expression";
import { columnsIn } from "../logical/expression-walks";
import { type Plan } from "../logical/plan";
import { type Rows } from "../statistics/estimate";
import { nodesOf } from "../logical/plan-walks";
import { estimateOf } from "../statistics/estimates";
import { hashOf, lastingId } from "../values/identities";
import { type Combining, type Payload, payloadOf } from "./payload";
import { keyOfSending } from "./reuse";

/** A `ShuffleExchangeExec`. */
export interface Exchange {
  /** Equal for exchanges of which one reuses the other. */
  readonly key: number;
  /** Without keys, by hash means round robin. */
  readonly by: "hash" | "range" | "single";
  readonly keys: readonly Expression[];
  /** Its partitions before adaptive execution, with the name of what gave that number. */
  readonly width: NamedCount;
  /** `ShuffleOrigin`: what asked for it, which decides whether it may be coalesced. */
  readonly origin: "requirement" | "columns" | "number" | "rebalance";
  /** In the place of the session's. */
  readonly advisoryBytes?: number;
  /** By ranges, for a sort that the query has twice. */
  readonly isRepeatedSort?: boolean;
  readonly child: Plan;
  readonly mappers: Count;
  readonly combining?: Combining;
  /** The rows that reach the stage's end. */
  input(): Rows;
  payload(): Payload;
}

export type ExchangeShape = Pick<
  Exchange,
  "by" | "keys" | "width" | "origin" | "advisoryBytes" | "combining" | "isRepeatedSort"
>;

export function exchangeOf(child: Plan, mappers: Count, shape: ExchangeShape, conf: SqlConf): Exchange {
  const { by, keys, width, origin, combining } = shape;
  const used = [...keys, ...(combining?.keys ?? []), ...(combining?.aggregates ?? [])];
  const unique = valueOf(conf, SQL_KEYS.reuseExchanges) === false ? lastingId() : 0;
  const key = hashOf([
    keyOfSending(child, used, conf),
    by,
    keys.length,
    formatAmount(width.count),
    origin,
    combining?.rowsPerKey,
    unique,
  ]);
  const input = (): Rows => estimateOf(child, conf);
  return {
    key,
    by,
    keys,
    width,
    origin,
    advisoryBytes: shape.advisoryBytes,
    isRepeatedSort: shape.isRepeatedSort,
    child,
    mappers,
    combining,
    input,
    payload: lazy(() =>
      payloadOf(
        input(),
        { by, keys, combining, tasks: amountOf(mappers), partitions: amountOf(width.count) },
        conf,
      ),
    ),
  };
}

/** What the user would have to supply for a shuffle to have a size. */
export function whyUnmeasured({ mappers, child }: Exchange): Reason[] {
  if (mappers.kind === "unknown") return [mappers.reason];
  return nodesOf(child).flatMap((node) => (node.kind === "unknown" ? node.reason : []));
}

export function amountOf(count: Count): Amount {
  const { min, max } = bounds(count);
  return amount(min, max, likelyOf(count));
}

export function countFrom({ min, max, likely }: Amount, reason: Reason): Count {
  return withLikely(max === Infinity ? unknown(reason) : range(min, max, reason), likely);
}

/** "by user, day". */
export function describeKeys({ by, keys }: Pick<Exchange, "by" | "keys">): string {
  const names = [
    ...new Set(
      keys
        .flatMap((key) => columnsIn([key]))
        .map((each) =>
          each.kind === "application" ? each.detail : each.kind === "attribute" ? each.name : "",
        )
        .filter(Boolean),
    ),
  ];
  if (by === "single" || keys.length === 0) return by === "single" ? "into one partition" : "round robin";
  const listed = names.length > 3 ? `${names.slice(0, 3).join(", ")}, …` : names.join(", ") || "its keys";
  return by === "range" ? `by ranges of ${listed}` : `by ${listed}`;
}
