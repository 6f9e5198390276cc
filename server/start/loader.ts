// Built once for each role, under its name. Compiling is a third of a short command's time, so the build
// keeps what V8 compiled in a typical run.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { Script } from "node:vm";

const filename = path.join(__dirname, "roles.js");
const cache = `${filename}.cache`;

// The packages leave the cache out, since it fits only the Node that made it. Any other ignores it.
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const start = new Script(readFileSync(filename, "utf8"), { filename, cachedData }).runInThisContext();
start(require, __dirname, path.basename(__filename, ".js"));
