// Lets `npm start` and `npm test` work on a fresh clone.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("node_modules/esbuild")) {
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund", { stdio: "inherit" });
}
