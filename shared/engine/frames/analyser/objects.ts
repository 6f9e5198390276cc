// A Dataset's objects are made of the columns that its class has fields for, and Spark prunes the others.
import type { Maybe, Reason } from "../../reason";
import type { SqlConf } from "../conf/settings";
import { named, passed, type Expression } from "../logical/expression";
import { includesExpression } from "../logical/expression-walks";
import { project, type Plan } from "../logical/plan";
import { dropColumns } from "./columns";
import { findName } from "./resolve";
import { scopeOf } from "./select";

/** The names of the class's fields. */
export type ObjectFields = Maybe<readonly string[]>;

const FIELD_NOT_FOUND: Reason = {
  text: "A field of this Dataset's class is not among the columns that are worked out",
  label: "columns not known",
};

/** What Spark computes of a plan whose rows become objects. */
export function asObjects(input: Plan, fields: ObjectFields | undefined, conf: SqlConf): Plan {
  if (!fields || input.kind === "unknown") return input;
  const read = objectColumns(input, fields, conf);
  if (fields.kind === "unknown" || !read) {
    const reason = fields.kind === "unknown" ? fields.reason : FIELD_NOT_FOUND;
    return dropColumns(input, [{ kind: "unknown", of: "names", reason }], { conf });
  }
  if (input.output.every((each) => includesExpression(read, each))) return input;
  return project(
    input,
    read.map((each, index) =>
      each.kind === "attribute" ? passed(each) : named(fields.value[index] ?? "", each),
    ),
  );
}

/** The column of each field. Undefined where any column may be read. */
export function objectColumns(
  input: Plan,
  fields: ObjectFields | undefined,
  conf: SqlConf,
): readonly Expression[] | undefined {
  if (fields?.kind !== "known") return undefined;
  const scope = scopeOf(input, { conf });
  const found = fields.value.flatMap((name) => findName([name], scope) ?? []);
  return found.length === fields.value.length ? found : undefined;
}
