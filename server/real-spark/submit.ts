import { existsSync } from "node:fs";
import path from "node:path";
import { JVM_OPENS, type Installation } from "./installation";

export interface Submission {
  readonly args: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  /** Whether to go through spark-submit, which reads spark-env.sh and then becomes the JVM. */
  readonly prefersScript: boolean;
  /** These two are for a JVM that is started without it. */
  readonly jvmOptions: readonly string[];
  readonly resources?: readonly string[];
}

/** Windows can start spark-submit.cmd only through a shell, which would interpret the job's arguments. */
export function submitCommand(
  { home, java }: Installation,
  { args, env, prefersScript, jvmOptions, resources = [] }: Submission,
  platform = process.platform,
): { program: string; args: readonly string[] } {
  const { join, delimiter } = platform === "win32" ? path.win32 : path.posix;
  const script = join(home, "bin", "spark-submit");
  if (prefersScript && platform !== "win32" && existsSync(script)) return { program: script, args };
  const classPath = [
    ...resources,
    env.SPARK_CONF_DIR ?? join(home, "conf"),
    join(home, "jars", "*"),
    ...(env.HADOOP_CONF_DIR ? [env.HADOOP_CONF_DIR] : []),
  ];
  const main = ["-cp", classPath.join(delimiter), "org.apache.spark.deploy.SparkSubmit"];
  return { program: java, args: [...JVM_OPENS, ...jvmOptions, ...main, ...args] };
}
