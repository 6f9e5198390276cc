import type { Feature } from "./feature";
import { partitionHints } from "./features/partition-hints";
import { problems } from "./features/problems";

/** What the server offers, in the order in which results are listed. */
export const FEATURES: readonly Feature[] = [partitionHints, problems];
