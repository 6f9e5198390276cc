/** What the client and the server say to each other beyond the Language Server Protocol. */

/** The section of the editor's settings. */
export const SETTINGS_SECTION = "partitionLens";

/** A client may leave out any of these. */
export interface InitializationOptions {
  /** Where false, nothing outside the workspace is read and nothing is run. The default is true. */
  readonly trusted?: boolean;
  /** For clients that do not answer `workspace/configuration`: the content of the settings' section. */
  readonly settings?: unknown;
  /** The commands that the client implements. Lenses that need any other are left out. */
  readonly commands?: readonly string[];
}

/** Client to server, without parameters: the user has trusted the workspace. */
export const TRUST_GRANTED = "partitionLens/trustGranted";
