import type { Command } from "commander";
import { registerPredict } from "./commands/predict";

/** The subcommands, in the order of `--help`. */
export const COMMANDS: readonly ((program: Command) => void)[] = [registerPredict];
