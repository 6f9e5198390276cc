import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

export function registerHelp(context: vscode.ExtensionContext, client: LanguageClient): void {
  context.subscriptions.push(
    vscode.commands.registerCommand("partitionLens.showLog", () => client.outputChannel.show()),
    vscode.commands.registerCommand("partitionLens.openExample", () => openExample(context)),
  );
}

/** Opens a fresh copy with its data, so that trying things out does not change the installed extension. */
async function openExample({ extensionUri, globalStorageUri }: vscode.ExtensionContext): Promise<void> {
  // The storage URI has a scheme of its own, whose files the server would not take for local ones.
  const copy = vscode.Uri.file(vscode.Uri.joinPath(globalStorageUri, "example").fsPath);
  await vscode.workspace.fs.copy(vscode.Uri.joinPath(extensionUri, "examples/slices"), copy, {
    overwrite: true,
  });
  await vscode.window.showTextDocument(vscode.Uri.joinPath(copy, "Slices.scala"));
}
