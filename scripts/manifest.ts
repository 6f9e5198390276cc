// Copies the table of settings into package.json.
import { readFileSync, writeFileSync } from "node:fs";
import { manifestSettings } from "../server/lsp/settings";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
manifest.contributes.configuration.properties = manifestSettings();
writeFileSync("package.json", `${JSON.stringify(manifest, undefined, 2)}\n`);
