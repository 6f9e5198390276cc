import { annotate } from "../../presentation/hints";
import type { Feature } from "../feature";

export const partitionHints: Feature = {
  annotations: ({ prediction }) => (prediction ? annotate(prediction.analysis) : []),
};
