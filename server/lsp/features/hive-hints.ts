import { annotateScript } from "../../presentation/hive-hints";
import { HIVE_FILE } from "../../workspace/languages";
import type { Feature } from "../feature";

export const hiveHints: Feature = {
  annotations: ({ session, path }, earlier) =>
    HIVE_FILE.test(path) ? annotateScript(session.workspace.predictHiveScript(path)?.queries ?? []) : earlier,
};
