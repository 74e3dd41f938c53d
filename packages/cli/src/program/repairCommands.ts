import { type Command, Option } from "commander"
import { envOption, jsonOption, nonEmpty, wholeNumber } from "../arguments.ts"
import { example } from "./help.ts"

const modes = ["yes", "apply", "reject", "undo", "log"]

export const repairCommands = (program: Command): void => {
  const mode = (flags: string, description: string) => {
    const option = new Option(flags, description)
    return (option.required ? option.argParser(nonEmpty) : option).conflicts(modes.filter((it) => it !== option.name()))
  }
  program
    .command("fix")
    .description("propose a proven repair for each locator that the last failures lost, and ask before editing")
    .argument("[test]", "part of a failed test's path or title, a @tag, or file:line")
    .addOption(mode("--yes", "apply each proposal that needs no person, without asking"))
    .addOption(mode("--apply <id>", "apply a staged proposal, flagged or not"))
    .addOption(mode("--reject <id>", "reject a proposal, so that it does not return"))
    .addOption(mode("--undo <id>", "take an applied proposal back"))
    .addOption(mode("--log", "list every proposal, with who decided what"))
    .option("--mutating", "let tests tagged mutating run again against an app on another machine")
    .option("--workers <n>", "how many tests are repaired at once", wholeNumber(1, 256))
    .addOption(envOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      `${example("fix", "fix --yes", "fix --undo 3fa91c07")}\n\nExit codes: 0 each failure got a proposal or a refusal, 1 usage, 2 it could not run.`
    )
    .action(async (test, flags) => (await import("../commands/fix.ts")).fix(test, flags))
}
