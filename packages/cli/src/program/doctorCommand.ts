import type { Command } from "commander"
import { envOption, jsonOption, nonEmpty } from "../arguments.ts"
import { example } from "./help.ts"

export const doctorCommand = (program: Command): void =>
  void program
    .command("doctor")
    .description("examine the browser, git, source maps, the map, roles, tokens and the server, and say what to mend")
    .option("--base <ref>", "the base to resolve; by default, the default branch", nonEmpty)
    .addOption(envOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      `${example("doctor", "doctor --env staging --json")}\n\nExit codes: 0 no problem, though perhaps warnings, 2 a problem.`
    )
    .action(async (flags) => (await import("../commands/doctor.ts")).doctor(flags))
