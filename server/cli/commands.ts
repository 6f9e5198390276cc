import type { Command } from "commander";
import { registerPredict } from "./commands/predict";
import { registerSimulate } from "./commands/simulate";

/** The subcommands, in the order of `--help`. */
export const COMMANDS: readonly ((program: Command) => void)[] = [registerPredict, registerSimulate];
