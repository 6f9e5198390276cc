// Catalyst's `NullIntolerant`, which marks only some of the functions that a null makes null.
import { has } from "../../versions";
import { type Application, constant, type Expression, isConstant } from "../logical/expression";
import { passesNulls } from "../logical/functions";

const NEVER_MARKED = new Set(
  `concat trim ltrim rtrim btrim right position regexp_count regexp_substr get_json_object round bround trunc date_trunc
  to_date to_timestamp to_timestamp_ntz to_timestamp_ltz try_to_timestamp unix_timestamp to_unix_timestamp
  array_sort array_compact array_join`.split(/\s+/),
);

const INVOKED = new Set("base64 url_encode url_decode parse_url aes_encrypt aes_decrypt".split(" "));

const ALWAYS_MARKED = new Set(
  `not = < <= > >= cast field item like rlike regexp startswith endswith contains substring substr left
  negative positive abs & | ^ div`.split(/\s+/),
);

export function isNullIntolerant(call: Application, sparkVersion: string): boolean {
  const { name, type } = call;
  if (!mayBeNullIntolerant(call)) return false;
  if (INVOKED.has(name)) return has(sparkVersion, "invokedFunctionsAreNullIntolerant");
  if (isArithmetic(call))
    return type.kind !== "decimal" || has(sparkVersion, "decimalOperatorsAreNullIntolerant");
  return ALWAYS_MARKED.has(name) || has(sparkVersion, "functionsAreNullIntolerant");
}

function isArithmetic({ name, type }: Application): boolean {
  return /^([-+*/%]|pmod)$/.test(name) && type.kind !== "date" && type.kind !== "timestamp";
}

/** `NullPropagation`. Without a release, as far as it goes in all of them. */
export function withNullPropagated(call: Application, sparkVersion?: string): Expression | undefined {
  if (!call.args.some((arg) => isConstant(arg, null)) || !mayBeNullIntolerant(call)) return undefined;
  const isFolded =
    isArithmetic(call) ||
    ALWAYS_MARKED.has(call.name) ||
    (sparkVersion !== undefined && has(sparkVersion, "functionsAreNullIntolerant"));
  return isFolded ? constant(null, call.type) : undefined;
}

/** In any release. */
function mayBeNullIntolerant(call: Application): boolean {
  return passesNulls(call) && !NEVER_MARKED.has(call.name);
}
