import { createConnection, ProposedFeatures } from "vscode-languageserver/node";
import { serve } from "./server";

if (process.argv.length > 2) {
  serve(createConnection(ProposedFeatures.all));
} else {
  console.error("This is the language server of Partition Lens. An editor starts it with --stdio.");
  process.exitCode = 2;
}
