import { nativeObject } from "../runtime/native";
import type { Invocation, Runtime } from "../runtime/runtime";
import { NotKnown } from "../runtime/signals";
import { isUnknown, unknownValue, type Unknown, type Value } from "../runtime/value";
import { sequenceOf } from "./collections/sequence";
import { format, SPECIFIER } from "./format";
import { show } from "./show";

/** `s"…"`, `raw"…"` and `f"…"`. */
export function interpolate(
  prefix: string,
  parts: readonly string[],
  values: readonly Value[],
  { runtime }: Invocation,
): Value {
  if (prefix !== "f")
    return concatenate(
      parts.flatMap((part, index) => (index === 0 ? [part] : [values[index - 1] as Value, part])),
      runtime,
    );
  const hasSpecifier = new RegExp(`^(?!%[%n])${SPECIFIER.source}`);
  const template = parts.map((part, index) => (index === 0 || hasSpecifier.test(part) ? part : `%s${part}`));
  return format(template.join(""), values, runtime);
}

/** Joins values as text. Where some are unknown, the known pieces are kept beside the reason. */
export function concatenate(values: readonly Value[], runtime: Runtime): Value {
  const fragments: string[] = [];
  let text = "";
  let open: Unknown | undefined;
  for (const value of values) {
    const shown = orUnknown(() => (isUnknown(value) ? value : show(value, runtime)));
    if (typeof shown === "string") text += shown;
    else {
      open ??= shown;
      const [first = "", ...rest] = shown.fragments ?? ["", ""];
      fragments.push(text + first, ...rest.slice(0, -1));
      text = rest.at(-1) ?? "";
    }
  }
  runtime.spend((text.length >> 8) + fragments.length);
  return open ? { kind: "unknown", reason: open.reason, fragments: [...fragments, text] } : text;
}

export function orUnknown<T>(calculate: () => T): T | Unknown {
  try {
    return calculate();
  } catch (signal) {
    if (signal instanceof NotKnown) return unknownValue(signal.reason);
    throw signal;
  }
}

export function stringContext(parts: readonly string[]): Value {
  return nativeObject(["scala.StringContext"], {
    parts: () => sequenceOf(parts),
    "s|raw|f(args*)": (_, args, call) => interpolate(call.name, parts, args, call),
  });
}
