import type { DeclaredType } from "../../machine/declared-types";
import { methods, modules, NativeObject, type Method } from "../../machine/native";
import { unknownValue, type Value } from "../../machine/value";
import { schemaOfClass } from "./class-schemas";
import { NOT_MODELLED } from "./constants";
import { TypeValue } from "./types";

/** What `Encoders.product` gives. */
class EncoderValue extends NativeObject {
  readonly types = ["org.apache.spark.sql.Encoder"];

  constructor(readonly declared: DeclaredType | undefined) {
    super();
  }

  override method(name: string): Method<never> | undefined {
    return ENCODER_METHODS.get(name);
  }
}

const ENCODER_METHODS = methods<EncoderValue>({
  schema: ({ declared }) => {
    const schema = schemaOfClass(declared);
    return schema ? new TypeValue({ kind: "struct", fields: schema.fields }) : unknownValue(NOT_MODELLED);
  },
});

export const ENCODER_MODULES = modules({
  "org.apache.spark.sql.Encoders": { product: (_, __, call) => new EncoderValue(call.typeArguments()[0]) },
});

export function classOfEncoder(encoder: Value | undefined): DeclaredType | undefined {
  return encoder instanceof EncoderValue ? encoder.declared : undefined;
}
