import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/** A folder under .cache with some files of the tests of one of Spark's modules, which never enter the project. */
export function unpackedTests(module, version, name, patterns) {
  const folder = path.resolve(`.cache/spark-${module}-${version}-${name}`);
  if (!fs.existsSync(folder)) {
    const artifact = `org.apache.spark:spark-${module}_${version < "4" ? "2.12" : "2.13"}:${version}:jar:tests`;
    const options = [`-Dartifact=${artifact}`, "-DoutputDirectory=.", `-Dmdep.unpack.includes=${patterns}`];
    const cwd = `${folder}.partial`;
    fs.rmSync(cwd, { recursive: true, force: true });
    fs.mkdirSync(cwd, { recursive: true });
    execFileSync("mvn", ["-B", "-q", "dependency:unpack", ...options], { cwd, stdio: "inherit" });
    fs.renameSync(cwd, folder);
  }
  return folder;
}
