import type { Expression } from "../logical/expression";

/** The share of rows that a condition is taken to keep where nothing is known of them: the textbook figures. */
export function guessedSelectivity(condition: Expression): number {
  if (condition.kind !== "application") return 1 / 2;
  const shares = (): number[] => condition.args.map(guessedSelectivity);
  switch (condition.name) {
    case "and":
      return shares().reduce((product, share) => product * share, 1);
    case "or":
      return 1 - shares().reduce((product, share) => product * (1 - share), 1);
    case "not":
      return 1 - (shares()[0] ?? 0);
    case "isnotnull":
    case "has-elements":
    case "in-window":
      return 1;
    case "isnull":
    case "=":
    case "<=>":
      return 1 / 10;
    case "in":
      return Math.min(1 / 2, (condition.args.length - 1) / 10);
    default:
      return 1 / 3;
  }
}
