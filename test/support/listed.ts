import fs from "node:fs";
import path from "node:path";
import { folderWith } from "./jobs";

/** A copy of a case whose data lies on HDFS and is known by a listing alone, so without schemas or rows, or not at all. */
export function listed(folder, jobName, hasListing = true) {
  const isFolder = (name) => fs.statSync(path.join(folder, name)).isDirectory();
  const dataSets = fs.readdirSync(folder).filter(isFolder);
  const entries = dataSets.flatMap((name) => [
    name,
    ...fs.readdirSync(path.join(folder, name), { recursive: true }).map((each) => `${name}/${each}`),
  ]);
  const listing = entries.map((name) => {
    const size = isFolder(name) ? 0 : fs.statSync(path.join(folder, name)).size;
    return `${isFolder(name) ? "drwxr-xr-x -" : "-rw-r--r-- 3"} spark spark ${size} 2025-01-01 00:00 /${name}\n`;
  });
  const job = fs.readFileSync(path.join(folder, jobName), "utf8");
  const profile = hasListing ? { listings: { "hdfs:///": "listing.txt" } } : {};
  return folderWith({
    [jobName]: job.replace(new RegExp(`(?<=["'\`])(?=(${dataSets.join("|")})/)`, "g"), "hdfs:///"),
    "listing.txt": listing.join(""),
    "partition-lens.json": JSON.stringify({
      version: 1,
      defaultProfile: "listed",
      profiles: { listed: profile },
    }),
  });
}
