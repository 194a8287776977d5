// Starts shadepad's language server, and opens the current file in shadepad's window.

import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const MANIFEST = "shadepad.toml";

let client: LanguageClient | undefined;

/** The program and its options. Relative paths among those start from the workspace's folder. */
function settings(): { program: string; options: string[]; cwd: string | undefined } {
  const configuration = vscode.workspace.getConfiguration("shadepad");
  return {
    program: configuration.get("path", "shadepad"),
    options: configuration.get<string[]>("arguments", []),
    cwd: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath,
  };
}

function reportFailure(cause: unknown): void {
  const message = cause instanceof Error ? cause.message : String(cause);
  void vscode.window.showErrorMessage(`shadepad did not start. Check the setting shadepad.path. ${message}`);
}

async function restartServer(): Promise<void> {
  await deactivate();
  const { program, options, cwd } = settings();
  const documentSelector = [
    { scheme: "file", language: "glsl" },
    { scheme: "untitled", language: "glsl" },
    { scheme: "file", pattern: `**/${MANIFEST}` },
  ];
  const server = { command: program, args: ["lsp", ...options], options: { cwd } };
  client = new LanguageClient("shadepad", "shadepad", server, { documentSelector });
  await client.start().catch(reportFailure);
}

/** A file that the manifest beside it names is a part of that sketch, and may not work alone. */
function sketchOf(file: string): string {
  const folder = path.dirname(file);
  const manifest = path.join(folder, MANIFEST);
  const isPart = existsSync(manifest) && readFileSync(manifest, "utf8").includes(path.basename(file));
  return isPart ? folder : file;
}

async function openInShadepad(): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.uri.scheme !== "file") {
    void vscode.window.showErrorMessage("shadepad opens shaders that have been saved as files.");
    return;
  }
  if (document.isDirty && !(await document.save())) {
    return;
  }
  const { program, options, cwd } = settings();
  // No shell is involved, so a file's name stays text.
  const window = spawn(program, [sketchOf(document.uri.fsPath), ...options], { cwd, detached: true, stdio: "ignore" });
  window.on("error", reportFailure).on("exit", (status) => {
    if (status) {
      void vscode.window.showErrorMessage("shadepad has ended with an error. Run it in a terminal to see why.");
    }
  });
  window.unref();
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("shadepad.open", openInShadepad),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("shadepad")) {
        await restartServer();
      }
    }),
  );
  await restartServer();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
  client = undefined;
}
