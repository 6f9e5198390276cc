import type { AtomicKind, DataType } from "../../data/types";
import { atomicType, decimalType, isIntegral, isNumber, TYPES } from "../values/data-types";
import type { Application, Expression, Role } from "./expression";

/** What the planner must know of one of Spark's functions. */
export interface FunctionInfo {
  readonly role: Role;
  /** "strict" is null exactly where an argument is, and "partial" elsewhere too. "own" has rules of its own. */
  readonly nulls: "strict" | "partial" | "never" | "own";
  readonly type: ResultType;
}

/** "first" is the type of its first argument, and "element" that of the first's elements. */
type ResultType =
  | AtomicKind
  | "timestamp_ntz"
  | "first"
  | "element"
  | "array-of-first"
  | "array-of-strings"
  | "quantiles"
  | "sum"
  | "average";

type Group = readonly [role: Role, nulls: FunctionInfo["nulls"], type: ResultType, names: string];

const GROUPS: readonly Group[] = [
  [
    "scalar",
    "strict",
    "boolean",
    "not = < <= > >= like ilike rlike regexp regexp_like startswith endswith contains",
  ],
  ["scalar", "never", "boolean", "isnull isnotnull <=> isnan equal_null atleastnnonnulls"],
  ["scalar", "own", "boolean", "and or in exists forall"],
  ["scalar", "partial", "boolean", "array_contains arrays_overlap map_contains_key"],
  [
    "scalar",
    "strict",
    "first",
    "+ - * & | ^ ~ negative positive abs reverse shiftleft shiftright shiftrightunsigned array_distinct array_sort sort_array array_remove array_except array_intersect array_union slice array_compact",
  ],
  ["scalar", "partial", "first", "/ % pmod round bround try_add try_subtract try_multiply try_divide"],
  ["scalar", "partial", "long", "div"],
  [
    "scalar",
    "own",
    "first",
    "case coalesce greatest least nanvl filter map_filter map_concat array_append array_prepend array_insert",
  ],
  [
    "scalar",
    "strict",
    "string",
    `lower lcase upper ucase initcap substring substr trim ltrim rtrim btrim lpad rpad repeat replace translate concat
    substring_index regexp_replace regexp_extract overlay left right space soundex base64 hex bin md5 sha sha1 chr char date_format dayname monthname
    to_char to_varchar array_join`,
  ],
  [
    "scalar",
    "partial",
    "string",
    "sha2 conv from_unixtime format_number get_json_object to_json to_csv parse_url regexp_substr url_encode url_decode split_part",
  ],
  ["scalar", "own", "string", "concat_ws format_string printf elt mask decode"],
  [
    "scalar",
    "strict",
    "int",
    `length char_length character_length len octet_length bit_length ascii instr position levenshtein find_in_set year quarter month
    day dayofmonth dayofweek weekday dayofyear weekofyear hour minute second datediff date_diff unix_date bit_count regexp_count regexp_instr`,
  ],
  ["scalar", "own", "int", "size cardinality array_size locate json_array_length"],
  ["scalar", "never", "int", "hash"],
  ["scalar", "never", "long", "xxhash64"],
  ["scalar", "partial", "long", "ceil ceiling floor factorial unix_timestamp to_unix_timestamp width_bucket"],
  ["scalar", "strict", "long", "crc32 unix_seconds unix_millis unix_micros array_position timestampdiff"],
  ["scalar", "strict", "double", "pow power atan2 hypot months_between"],
  [
    "scalar",
    "partial",
    "double",
    `sqrt cbrt exp expm1 ln log log2 log10 log1p sin cos tan cot asin acos atan sinh cosh tanh asinh acosh atanh sec csc degrees radians
    rint sign signum`,
  ],
  ["scalar", "strict", "date", "date_add dateadd date_sub add_months last_day date_from_unix_date"],
  ["scalar", "partial", "date", "to_date trunc next_day make_date"],
  [
    "scalar",
    "partial",
    "timestamp",
    "to_timestamp to_timestamp_ltz try_to_timestamp date_trunc make_timestamp",
  ],
  [
    "scalar",
    "strict",
    "timestamp",
    "from_utc_timestamp to_utc_timestamp timestamp_seconds timestamp_millis timestamp_micros timestampadd",
  ],
  ["scalar", "partial", "timestamp_ntz", "to_timestamp_ntz"],
  ["scalar", "strict", "timestamp_ntz", "convert_timezone"],
  ["scalar", "never", "timestamp_ntz", "localtimestamp"],
  ["scalar", "strict", "binary", "unbase64"],
  ["scalar", "partial", "binary", "unhex encode to_binary aes_encrypt aes_decrypt"],
  ["scalar", "strict", "array-of-strings", "split regexp_extract_all"],
  ["scalar", "own", "array-of-first", "array array_repeat sequence"],
  [
    "scalar",
    "strict",
    "unknown",
    "map_keys map_values map_entries map_from_arrays str_to_map bit_get getbit",
  ],
  ["scalar", "partial", "unknown", "from_json from_csv flatten"],
  ["scalar", "partial", "element", "element_at try_element_at item get array_max array_min"],
  [
    "scalar",
    "own",
    "unknown",
    `map map_from_entries map_zip_with transform transform_keys transform_values
    aggregate reduce zip_with arrays_zip from_xml schema_of_json schema_of_csv json_object_keys sentences to_number try_to_number
    withfield dropfields extract date_part datepart make_interval make_dt_interval make_ym_interval parse_json try_parse_json variant_get try_variant_get
    assert_true raise_error xpath xpath_string
    xpath_boolean xpath_double xpath_float xpath_int xpath_long xpath_number xpath_short luhn_check quote window_time
    bitmap_bit_position bitmap_bucket_number bitmap_count hll_sketch_estimate hll_union collation to_xml schema_of_xml from_avro
    to_avro from_protobuf to_protobuf is_variant_null schema_of_variant to_variant_object is_valid_utf8 make_valid_utf8
    validate_utf8 try_validate_utf8 make_timestamp_ltz make_timestamp_ntz try_make_timestamp try_make_timestamp_ltz
    try_make_timestamp_ntz try_make_interval try_mod try_parse_url try_url_decode try_to_binary try_to_date try_aes_decrypt lambda`,
  ],
  ["scalar", "never", "date", "current_date curdate"],
  ["scalar", "never", "timestamp", "current_timestamp now"],
  [
    "scalar",
    "never",
    "string",
    "current_user current_database current_schema current_catalog current_timezone user session_user version",
  ],
  ["scalar", "never", "double", "pi e"],
  ["random", "never", "double", "rand random randn"],
  ["random", "never", "string", "uuid input_file_name"],
  ["random", "never", "long", "monotonically_increasing_id input_file_block_start input_file_block_length"],
  ["random", "never", "int", "spark_partition_id"],
  ["random", "own", "first", "shuffle uniform"],
  ["random", "own", "string", "randstr reflect try_reflect java_method"],
  ["aggregate", "never", "long", "grouping grouping_id count count_if approx_count_distinct regr_count"],
  ["aggregate", "own", "sum", "sum try_sum"],
  ["aggregate", "own", "average", "avg mean try_avg"],
  [
    "aggregate",
    "own",
    "first",
    "min max first last first_value last_value any_value min_by max_by mode bit_and bit_or bit_xor",
  ],
  [
    "aggregate",
    "own",
    "double",
    `std stddev stddev_pop stddev_samp variance var_pop var_samp skewness kurtosis corr covar_pop covar_samp median product
    regr_avgx regr_avgy regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy percentile_cont percentile_disc`,
  ],
  ["aggregate", "own", "boolean", "bool_and bool_or every any some"],
  ["aggregate", "never", "array-of-first", "collect_list collect_set array_agg"],
  ["aggregate", "own", "quantiles", "percentile_approx approx_percentile"],
  ["aggregate", "own", "string", "listagg string_agg"],
  [
    "aggregate",
    "own",
    "unknown",
    "percentile histogram_numeric count_min_sketch hll_sketch_agg hll_union_agg bitmap_construct_agg bitmap_or_agg bitmap_and_agg approx_top_k schema_of_variant_agg",
  ],
  ["window", "never", "int", "row_number rank dense_rank ntile"],
  ["window", "never", "double", "percent_rank cume_dist"],
  ["window", "own", "first", "lag lead nth_value"],
  [
    "generator",
    "own",
    "element",
    "explode explode_outer posexplode posexplode_outer inline inline_outer stack json_tuple unnest",
  ],
];

const FUNCTIONS: ReadonlyMap<string, FunctionInfo> = new Map(
  GROUPS.flatMap(([role, nulls, type, names]) =>
    names.split(/\s+/).map((name) => [name, { role, nulls, type }] as const),
  ),
);

/** Undefined for a function that we do not know. */
export function functionInfo(name: string): FunctionInfo | undefined {
  return FUNCTIONS.get(name);
}

export function functionNames(): string[] {
  return [...FUNCTIONS.keys()];
}

/** Whether a null argument makes it null. */
export function passesNulls({ name }: Application): boolean {
  return (
    name === "cast" || name === "field" || ["strict", "partial"].includes(FUNCTIONS.get(name)?.nulls ?? "")
  );
}

/** An aggregate's FILTER is a CASE around its argument, under this name and detail. */
export const FILTER_CLAUSE = "filter where";

/** The detail of a CASE whose last result is not written, and which Catalyst does not compare with the others. */
export const NO_ELSE = "no else";

/** The arguments of a CASE are conditions and their results in turn, then the result for all else. */
export function isCaseResult(args: readonly unknown[], index: number): boolean {
  return index % 2 === 1 || index === args.length - 1;
}

type NullRule = (nullable: readonly boolean[]) => boolean;

const NULL_RULES = new Map(
  Object.entries<NullRule>({
    "and or in": (nullable) => nullable.includes(true),
    "coalesce greatest least": (nullable) => !nullable.includes(false),
    "concat_ws format_string printf": ([first = true]) => first,
    "array map": () => false,
    "lag lead": ([value = true, , otherwise = true]) => value || otherwise,
    case: (nullable) => nullable.some((is, index) => is && isCaseResult(nullable, index)),
  }).flatMap(([names, rule]) => names.split(" ").map((name) => [name, rule])),
);

/** Whether a function with rules of its own for nulls has them written down here. */
export function hasKnownNulls(name: string): boolean {
  return NULL_RULES.has(name);
}

export function isNullable(name: string, args: readonly Expression[]): boolean {
  const [nulls, nullable] = [FUNCTIONS.get(name)?.nulls, args.map((arg) => arg.nullable)];
  return (
    NULL_RULES.get(name)?.(nullable) ?? (nulls === "strict" ? nullable.includes(true) : nulls !== "never")
  );
}

export function resultType(
  { type }: FunctionInfo,
  first: DataType = TYPES.unknown,
  second: DataType = TYPES.unknown,
): DataType {
  switch (type) {
    case "first":
      return first;
    case "element":
      return first.kind === "array" ? first.element : first.kind === "map" ? first.value : TYPES.unknown;
    case "array-of-first":
    case "array-of-strings":
      return { kind: "array", element: type === "array-of-first" ? first : TYPES.string };
    case "quantiles":
      if (second.kind === "unknown" || !isNumber(first)) return TYPES.unknown;
      return second.kind === "array" ? { kind: "array", element: first } : first;
    case "sum":
      if (first.kind === "decimal") return decimalType(first.precision + 10, first.scale);
      return first.kind === "unknown" ? first : isIntegral(first) ? TYPES.long : TYPES.double;
    case "average":
      if (first.kind === "decimal") return decimalType(first.precision + 4, first.scale + 4);
      return first.kind === "unknown" ? first : TYPES.double;
    default:
      return atomicType(type);
  }
}
