import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

export function registerHelp(context: vscode.ExtensionContext, client: LanguageClient): void {
  context.subscriptions.push(
    vscode.commands.registerCommand("partitionLens.showLog", () => client.outputChannel.show()),
    vscode.commands.registerCommand("partitionLens.openExample", () => openExample(context)),
  );
}

/** Opens an unsaved copy, so that trying things out does not change the installed extension. */
async function openExample(context: vscode.ExtensionContext): Promise<void> {
  const example = vscode.Uri.joinPath(context.extensionUri, "examples/slices/Slices.scala");
  const content = new TextDecoder().decode(await vscode.workspace.fs.readFile(example));
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({ language: "scala", content }),
  );
}
