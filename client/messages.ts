import * as vscode from "vscode";

export function showFailure({ message }: Error): void {
  // A notification would make a link, or a command, of [text](target).
  void vscode.window.showErrorMessage(`${message.replaceAll("](", "] (")}.`);
}
