import { createVSIX } from "@vscode/vsce";

/** Packs what is built in dist/, and gives the file's name. */
export async function packageExtension() {
  const packagePath = "partition-lens.vsix";
  await createVSIX({
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
  return packagePath;
}
