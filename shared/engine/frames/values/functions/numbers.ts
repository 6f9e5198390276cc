import type { DataType } from "../../../data/types";
import { divide, withScale, type Decimal } from "../../../jvm/decimal";
import { castCell, tryCastCell, fitNumber, wrapped } from "../casts";
import { compareCells, type Cell, type Filled } from "../cells";
import { unlessAnsi, type Circumstances } from "../circumstances";
import { decimalType, isFloating, isIntegral, isNumber, TYPES } from "../data-types";
import { decimalCell, decimalOf, decimalResult } from "../decimals";
import { hashCells } from "../hashing";
import { typeOfArgument, type Call, type Implementation, type Implementations } from "./implementation";

const { double, long } = TYPES;

function comparison(test: (order: number) => boolean): Implementation {
  return {
    run: ([left = null, right = null], call) => test(compareCells(left, right, typeOfArgument(call))),
  };
}

function extreme(sign: number): Implementation {
  return {
    runWithNulls: (args, { type }) =>
      args.reduce((best, each) =>
        each !== null && (best === null || sign * compareCells(each, best, type) > 0) ? each : best,
      ),
  };
}

interface Operator {
  ofNumbers(left: number, right: number): number;
  /** The operands have one scale. `scale` is the result's. */
  ofDecimals(left: Decimal, right: Decimal, scale: number): Decimal;
  readonly divides?: boolean;
}

/** Doubles serve wherever they are exact. */
function arithmetic(name: string, { ofNumbers, ofDecimals, divides }: Operator): Implementation {
  return {
    gives: (args) => (name === "div" ? long : decimalResult(name, args)),
    run([left = 0, right = 0], call, around) {
      const { type } = call;
      if (divides && right === 0) return around ? unlessAnsi(null, around) : null;
      if (type.kind === "date" && isIntegral(typeOfArgument(call, 1)))
        return ofNumbers(Number(left), Number(right));
      if (!call.args.every((arg) => isNumber(arg.type))) return undefined;
      const isPlain = typeof left === "number" && typeof right === "number";
      if (isPlain && call.args.every((arg) => arg.type.kind !== "decimal")) {
        const fitted = fitNumber(ofNumbers(left, right), type);
        if (fitted !== undefined) return fitted;
      }
      const [first, second] = [
        decimalOf(left, typeOfArgument(call)),
        decimalOf(right, typeOfArgument(call, 1)),
      ];
      const scale = Math.max(first.scale, second.scale, 0);
      const wanted = type.kind === "decimal" ? type.scale : 0;
      return asType(ofDecimals(withScale(first, scale), withScale(second, scale), wanted), type, around);
    },
  };
}

function asType(value: Decimal, type: DataType, around?: Circumstances): Cell | undefined {
  if (type.kind === "decimal") return decimalCell(value, type) ?? unlessAnsi(null, around);
  return isIntegral(type) ? wrapped(withScale(value, 0).digits, type, around) : undefined;
}

function onDigits(apply: (left: bigint, right: bigint) => bigint): Operator["ofDecimals"] {
  return (left, right) => ({ digits: apply(left.digits, right.digits), scale: left.scale });
}

function signed(isTurned: (value: number | bigint) => boolean): Implementation {
  return {
    run([value = 0], call, around) {
      if (!isNumber(call.type) || (typeof value !== "number" && typeof value !== "bigint")) return undefined;
      if (!isTurned(value)) return value;
      if (isFloating(call.type)) return -value;
      const { digits, scale } = decimalOf(value, call.type);
      return asType({ digits: -digits, scale }, call.type, around);
    },
  };
}

function rounding(mode: string): Implementation {
  return {
    gives([value, scale]) {
      const digits = scale ? scale.value : 0;
      if (value?.type.kind === "string") return double;
      if (value?.type.kind !== "decimal" || typeof digits !== "number" || digits < 0) return undefined;
      const kept = Math.min(digits, value.type.scale);
      return decimalType(value.type.precision - value.type.scale + 1 + kept, kept);
    },
    run([given = 0, digits = 0], call, around) {
      const type = typeOfArgument(call).kind === "string" ? double : typeOfArgument(call);
      const value = castCell(given, typeOfArgument(call), type, around);
      if (value === null || value === undefined || (isFloating(type) && !Number.isFinite(value)))
        return value;
      if (!isNumber(type) || Math.abs(Number(digits)) > 38) return undefined;
      const rounded = withScale(decimalOf(value, type), Number(digits), mode);
      if (!isFloating(type)) return asType(rounded, call.type, around);
      return fitNumber(Number(`${rounded.digits}e${-rounded.scale}`), type);
    },
  };
}

function toWhole(mode: string, apply: (value: number) => number): Implementation {
  return {
    gives([{ type } = { type: double }, scale]) {
      if (scale) return TYPES.unknown;
      return type.kind === "decimal"
        ? decimalType(type.precision - type.scale + Math.min(type.scale, 1), 0)
        : undefined;
    },
    run([value = 0, scale], call, around) {
      const type = typeOfArgument(call);
      if (scale !== undefined || !isNumber(type)) return undefined;
      if (isFloating(type)) return castCell(apply(Number(value)), double, long, around);
      return asType(withScale(decimalOf(value, type), 0, mode), call.type, around);
    },
  };
}

function ofDoubles(apply: (...args: number[]) => number | null | undefined): Implementation {
  return { takes: [double], run: (args) => apply(...args.map(Number)) };
}

function logarithm(apply: (value: number) => number): Implementation {
  return ofDoubles((value, other) => (other !== undefined ? undefined : value > 0 ? apply(value) : null));
}

function bitwise(apply: (left: bigint, right: bigint, bits: number) => bigint): Implementation {
  return {
    run([left, right = 0]: readonly Filled[], call: Call) {
      if (call.type.kind !== "int" && call.type.kind !== "long") return undefined;
      if (!call.args.every(({ type }) => isIntegral(type))) return undefined;
      const bits = call.type.kind === "int" ? 32 : 64;
      return wrapped(
        BigInt.asIntN(bits, apply(BigInt(left as number), BigInt(right as number), bits)),
        call.type,
      );
    },
  };
}

function bitOperator(apply: (left: bigint, right: bigint) => bigint): Implementation {
  return {
    ...bitwise(apply),
    gives: (args) => (args.some(({ type }) => type.kind === "long") ? long : undefined),
  };
}

const remainder = onDigits((left, right) => left % right);

/** Exponentials, logarithms and angles may differ from Java's in their last bit. */
export const NUMBER_FUNCTIONS: Implementations = {
  not: { run: ([operand]) => !operand },
  "=": comparison((order) => order === 0),
  "<": comparison((order) => order < 0),
  "<=": comparison((order) => order <= 0),
  ">": comparison((order) => order > 0),
  ">=": comparison((order) => order >= 0),
  greatest: extreme(1),
  least: extreme(-1),
  "+": arithmetic("+", { ofNumbers: (a, b) => a + b, ofDecimals: onDigits((a, b) => a + b) }),
  "-": arithmetic("-", { ofNumbers: (a, b) => a - b, ofDecimals: onDigits((a, b) => a - b) }),
  "*": arithmetic("*", {
    ofNumbers: (a, b) => a * b,
    ofDecimals: (a, b) => ({ digits: a.digits * b.digits, scale: 2 * a.scale }),
  }),
  "/": arithmetic("/", {
    divides: true,
    ofNumbers: (a, b) => a / b,
    ofDecimals: (a, b, scale) => ({
      digits: divide(a.digits * 10n ** BigInt(scale), b.digits, "HALF_UP"),
      scale,
    }),
  }),
  div: arithmetic("div", {
    divides: true,
    ofNumbers: (a, b) => (a - (a % b)) / b,
    ofDecimals: (a, b) => ({ digits: a.digits / b.digits, scale: 0 }),
  }),
  "%": arithmetic("%", { divides: true, ofNumbers: (a, b) => a % b, ofDecimals: remainder }),
  pmod: arithmetic("pmod", {
    divides: true,
    ofNumbers: (a, b) => (a % b < 0 ? ((a % b) + b) % b : a % b),
    ofDecimals: onDigits((a, b) => (a % b < 0n ? ((a % b) + b) % b : a % b)),
  }),
  negative: signed(() => true),
  positive: signed(() => false),
  abs: signed((value) => value < 0 || Object.is(value, -0)),
  round: rounding("HALF_UP"),
  bround: rounding("HALF_EVEN"),
  floor: toWhole("FLOOR", Math.floor),
  "ceil ceiling": toWhole("CEILING", Math.ceil),
  sqrt: ofDoubles(Math.sqrt),
  cbrt: ofDoubles(Math.cbrt),
  exp: ofDoubles(Math.exp),
  "pow power": ofDoubles(Math.pow),
  "ln log": logarithm(Math.log),
  log10: logarithm(Math.log10),
  log2: logarithm((value) => Math.log(value) / Math.LN2),
  log1p: ofDoubles((value) => (value > -1 ? Math.log1p(value) : null)),
  sin: ofDoubles(Math.sin),
  cos: ofDoubles(Math.cos),
  tan: ofDoubles(Math.tan),
  asin: ofDoubles(Math.asin),
  acos: ofDoubles(Math.acos),
  atan: ofDoubles(Math.atan),
  atan2: ofDoubles(Math.atan2),
  radians: ofDoubles((value) => value * (Math.PI / 180)),
  degrees: ofDoubles((value) => value * (180 / Math.PI)),
  "sign signum": ofDoubles(Math.sign),
  pi: { run: () => Math.PI },
  e: { run: () => Math.E },
  isnan: {
    runWithNulls: ([value], call) => (isNumber(typeOfArgument(call)) ? Number.isNaN(value) : undefined),
  },
  nanvl: {
    runWithNulls([value, other = null], call) {
      const [own, second] = [typeOfArgument(call), typeOfArgument(call, 1)];
      if (own.kind !== call.type.kind || (own.kind !== "double" && second.kind !== own.kind))
        return undefined;
      return Number.isNaN(value) ? castCell(other, second, own) : value;
    },
  },
  "&": bitOperator((a, b) => a & b),
  "|": bitOperator((a, b) => a | b),
  "^": bitOperator((a, b) => a ^ b),
  "~": bitwise((a) => ~a),
  shiftleft: bitwise((a, b, bits) => a << (b & BigInt(bits - 1))),
  shiftright: bitwise((a, b, bits) => a >> (b & BigInt(bits - 1))),
  hash: { runWithNulls: (args, call, around) => hashCells(args, (at) => typeOfArgument(call, at), around) },
  cast: {
    run: ([value = null], call, around) =>
      (call.detail === "try" ? tryCastCell : castCell)(value, typeOfArgument(call), call.type, around),
  },
};
