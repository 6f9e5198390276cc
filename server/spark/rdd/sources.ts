import type { Context } from "../../../shared/engine/plan";
import { union } from "../../../shared/engine/rdd/narrow";
import type { Rdd } from "../../../shared/engine/rdd/rdd";
import { emptyRdd, sliceCollection, type Cut } from "../../../shared/engine/rdd/slices";
import { need, unknown, type Maybe } from "../../../shared/engine/reason";
import { asPair, maybe } from "../../machine/expecting";
import type { IndexedView } from "../../machine/iterables";
import { methods } from "../../machine/native";
import type { Invocation } from "../../machine/runtime";
import { describeValue } from "../../machine/text";
import { hasKind, isUnknown, type Value } from "../../machine/value";
import { optionalCount } from "../arguments";
import type { ContextValue } from "../context";
import type { LazySource } from "../lazy-sources";
import { callOf, dialectOf, stateOf } from "../state";
import { FILE_SOURCES } from "./file-sources";
import { asRdd, RddValue } from "./rdd-value";
import type { Recipe } from "./recipe";

const MOST_ELEMENT_LENGTH = 24;

function sourced(owner: ContextValue, rdd: Rdd, call: Invocation, recipe?: Recipe): RddValue {
  return new RddValue(rdd, owner, call.runtime, { recipe, inputs: [], call });
}

function slicesOf(
  context: Context,
  view: Maybe<IndexedView>,
  numSlices: Value | undefined,
  call: Invocation,
  cut?: Cut,
): Rdd {
  const show = (index: number): string => {
    const element = need(view).at(index);
    const text = typeof element === "string" ? JSON.stringify(element) : describeValue(element, call.runtime);
    return text.length > MOST_ELEMENT_LENGTH ? `${text.slice(0, MOST_ELEMENT_LENGTH)}…` : text;
  };
  const request = { length: maybe(() => need(view).length), numSlices: optionalCount(numSlices), show, cut };
  return sliceCollection(callOf(call), context, request);
}

export function sliced(
  self: ContextValue,
  view: Maybe<IndexedView>,
  numSlices: Value | undefined,
  call: Invocation,
  cut?: Cut,
): RddValue {
  return sourced(self, slicesOf(self.context, view, numSlices, call, cut), call, {
    kind: "collection",
    cut,
    elements: view,
  });
}

/** An array or a buffer is cut into slices when the RDD is first used, with the elements that it has then. */
function slicedLater(
  self: ContextValue,
  seq: Value,
  numSlices: Value | undefined,
  call: Invocation,
): RddValue {
  const { context } = self;
  const dialect = dialectOf(call.runtime);
  const { lazySources, host } = stateOf(call.runtime);
  const viewNow = (): Maybe<IndexedView> => maybe(() => dialect.indexedView(seq));
  const recipe = { kind: "collection" as const, elements: viewNow(), mayChange: true };
  const source: LazySource = {
    now() {
      const view = (recipe.elements = viewNow());
      return { grounds: [view], build: () => slicesOf(context, view, numSlices, call) };
    },
    inDoubt: (reason) => slicesOf(context, unknown(reason), numSlices, call),
  };
  return sourced(self, lazySources.define(source, host.hindsight, call), call, recipe);
}

/** `makeRDD(Seq((value, Seq(host, …))))` makes one partition for each value. */
function hasHosts(view: IndexedView, { runtime }: Invocation): boolean {
  const first = view.length > 0 ? view.at(0) : undefined;
  const hosts = hasKind(first, "tuple") && first.items.length === 2 ? first.items[1] : undefined;
  return (
    hosts !== undefined &&
    dialectOf(runtime).isSequence(hosts) &&
    dialectOf(runtime)
      .itemsOf(hosts)
      .every((host) => typeof host === "string")
  );
}

function makeRdd(self: ContextValue, [seq, numSlices]: readonly [Value, Value?], call: Invocation): RddValue {
  const view = maybe(() => dialectOf(call.runtime).indexedView(seq));
  const isPlaced =
    call.name === "makeRDD" && numSlices === undefined && view.kind === "known" && hasHosts(view.value, call);
  if (!isPlaced && dialectOf(call.runtime).isMutable(seq)) return slicedLater(self, seq, numSlices, call);
  if (!isPlaced) return sliced(self, view, numSlices, call);
  const { length } = view.value;
  return sliced(
    self,
    maybe(() => ({ length, at: (index) => asPair(view.value.at(index))[0] })),
    length,
    call,
  );
}

function unionOf(self: ContextValue, args: readonly Value[], call: Invocation): Value {
  const [only = null] = args;
  const values =
    args.length === 1 && !(only instanceof RddValue)
      ? isUnknown(only)
        ? [only, only]
        : dialectOf(call.runtime).itemsOf(only)
      : args;
  for (const each of values) if (each instanceof RddValue) each.handedTo(call);
  const [first, ...others] = values.map((each) => asRdd(each, self, call));
  if (!first) return sourced(self, emptyRdd(callOf(call), self.context), call, { kind: "empty" });
  return first.derive(
    union(callOf(call), [first.dataset, ...others.map(({ dataset }) => dataset)]),
    call,
    { kind: "union" },
    others,
  );
}

/** The methods of SparkContext that give an RDD. */
export const SOURCES = methods<ContextValue>({
  "parallelize|makeRDD(seq, numSlices?)": (self, [seq, numSlices], call) =>
    makeRdd(self, [seq, numSlices], call),
  "range(start, end, step?, numSlices?)": (self, [start, end, step, numSlices], call) =>
    sliced(
      self,
      maybe(() => dialectOf(call.runtime).longRange(start, end, step)),
      numSlices,
      call,
    ),
  emptyRDD: (self, _, call) => sourced(self, emptyRdd(callOf(call), self.context), call, { kind: "empty" }),
  "union(rdds*)": unionOf,
  ...FILE_SOURCES,
});
