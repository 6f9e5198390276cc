import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/** A folder under .cache with some files of the tests of spark-sql, which never enter the project. */
export function unpackedTests(version, name, patterns) {
  const folder = path.resolve(`.cache/spark-sql-${version}-${name}`);
  if (!fs.existsSync(folder)) {
    const artifact = `org.apache.spark:spark-sql_${version < "4" ? "2.12" : "2.13"}:${version}:jar:tests`;
    const options = [`-Dartifact=${artifact}`, "-DoutputDirectory=.", `-Dmdep.unpack.includes=${patterns}`];
    const cwd = `${folder}.partial`;
    fs.rmSync(cwd, { recursive: true, force: true });
    fs.mkdirSync(cwd, { recursive: true });
    execFileSync("mvn", ["-B", "-q", "dependency:unpack", ...options], { cwd, stdio: "inherit" });
    fs.renameSync(cwd, folder);
  }
  return folder;
}
