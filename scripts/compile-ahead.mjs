// Runs the command line once, and keeps what V8 compiled. Usage: node scripts/compile-ahead.mjs BUNDLE ARGS...
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import v8 from "node:v8";
import { Script } from "node:vm";

const [filename] = process.argv.splice(2, 1);
// A cache fits only the flags that it was made under, and it is read before the bundle sets any.
v8.setFlagsFromString = () => undefined;
// A helper thread would set them for the whole process.
os.availableParallelism = () => 1;
const script = new Script(readFileSync(filename, "utf8"), { filename });
process.on("exit", () => writeFileSync(`${filename}.cache`, script.createCachedData()));
script.runInThisContext()(createRequire(filename), path.dirname(filename), "cli");
