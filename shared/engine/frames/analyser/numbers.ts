import type { DataType } from "../../data/types";
import type { Reason } from "../../reason";
import { constant, type Literal, unknownConstant } from "../logical/expression";
import { castDatum } from "../values/casts";
import { TYPES } from "../values/data-types";
import { hashOf } from "../values/identities";
import { explicitCast } from "./applications";

/** A number from its digits. One that no double holds is kept as the cast that gives it. */
export function numberConstant(digits: string, type: DataType, reason?: Reason): Literal {
  const held = castDatum(digits, TYPES.string, type);
  return typeof held === "number"
    ? constant(held, type)
    : {
        ...unknownConstant(type, reason, hashOf([digits, type.kind])),
        folded: explicitCast(constant(digits, TYPES.string), type),
      };
}
