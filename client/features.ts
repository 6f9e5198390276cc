import type { ExtensionContext } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { registerHelp } from "./help";

/** Each registers its commands and views, before the server starts. */
export const FEATURES: readonly ((context: ExtensionContext, client: LanguageClient) => void)[] = [
  registerHelp,
];
