import { attaching } from "../../../../shared/engine/attachments";
import type { ClassDefinition, FunctionDefinition } from "./ast";
import { namesMentioned } from "./walk";

/** Whether a method is left to subclasses, by its decorator or by raising NotImplementedError. */
export const isAbstract = attaching(({ decorators, body }: FunctionDefinition): boolean => {
  const [only, second] = body.filter((each) => each.kind !== "expression" || each.value.kind === "call");
  return (
    [...namesMentioned(decorators)].some((name) => name.startsWith("abstract")) ||
    (only?.kind === "raise" && !second && namesMentioned([only]).has("NotImplementedError"))
  );
});

/** Whether the class gives the name a type and no value. */
export function onlyAnnotates({ body }: ClassDefinition, name: string): boolean {
  return body.some(
    (each) =>
      each.kind === "assignment" &&
      !each.value &&
      each.targets.some((target) => target.kind === "name" && target.name === name),
  );
}
