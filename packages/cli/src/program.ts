import { Command } from "commander"
import manifest from "../package.json" with { type: "json" }
import { doctorCommand } from "./program/doctorCommand.ts"
import { example, exitCodes } from "./program/help.ts"
import { mapCommands } from "./program/mapCommands.ts"
import { radarCommands } from "./program/radarCommands.ts"
import { repairCommands } from "./program/repairCommands.ts"
import { reportCommands } from "./program/reportCommands.ts"
import { roleCommands } from "./program/roleCommands.ts"
import { runCommands } from "./program/runCommands.ts"
import { stepCommands } from "./program/stepCommands.ts"
import { teamCommands } from "./program/teamCommands.ts"

/** The command line. Each command's code loads only when it runs, which keeps help and usage errors instant. */
export const createProgram = (playwrightArgs: ReadonlyArray<string>): Command => {
  const program = new Command("vera-agent")
    .description("Records what each browser test runs, and runs only the tests that a change needs.")
    .version(manifest.version)
    .addHelpText(
      "after",
      `${example("test            record the suite once", "check --run     run what your changes need")}\n${exitCodes}`
    )
    .configureOutput({ outputError: () => {} })
    .exitOverride()

  for (const add of [
    runCommands,
    stepCommands,
    repairCommands,
    radarCommands,
    roleCommands,
    reportCommands,
    mapCommands,
    teamCommands
  ])
    add(program, playwrightArgs)
  doctorCommand(program)
  return program
}
