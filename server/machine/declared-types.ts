import type { TypeName } from "./runtime";
import type { FunctionValue, Value } from "./value";

/** A type as the job declares it. For a record class of its own, it can also make instances. */
export interface DeclaredType extends TypeName {
  readonly arguments: readonly DeclaredType[];
  readonly record?: RecordClass;
}

export interface RecordClass {
  fields(): readonly { readonly name: string; readonly type?: DeclaredType }[];
  make(values: readonly Value[]): Value;
}

/** A function that tells the types which its parameters are written with. */
export interface TypedFunction extends FunctionValue {
  /** What all of its kind share, where the language makes one object of a function that captures nothing. */
  sharedCode?(): object | undefined;
  parameterTypes?(): readonly (DeclaredType | undefined)[];
}
