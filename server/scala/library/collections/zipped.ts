import { nativeObject } from "../../runtime/native";
import type { Runtime } from "../../runtime/runtime";
import type { Value } from "../../runtime/value";
import { unary } from "../any";
import { asPair } from "../expecting";

/** `(xs, ys).zipped` and `xs.lazyZip(ys)`: pairs whose functions take two arguments. */
export function zipped(left: Value, right: Value, runtime: Runtime): Value {
  const pairs = runtime.invoke(left, "zip", [right]);
  return nativeObject(["scala.runtime.Tuple2Zipped"], {
    "map|flatMap|foreach|exists|forall(f)": (_, [f], { name }) =>
      runtime.invoke(pairs, name, [unary((pair) => runtime.apply(f, asPair(pair)))]),
    "toList|toMap|size": (_, __, { name }) => runtime.invoke(pairs, name),
  });
}
