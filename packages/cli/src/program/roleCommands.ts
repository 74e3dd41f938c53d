import { type Command, Option } from "commander"
import { envOption, jsonOption, nonEmpty } from "../arguments.ts"
import { example } from "./help.ts"

export const roleCommands = (program: Command): void => {
  const role = program.command("role").description("keep the logins that step tests run with")
  role
    .command("capture")
    .description("log in and save the session, encrypted; by hand in a browser window unless a file is given")
    .argument("<name>")
    .addOption(
      new Option("--steps <file|->", "steps that log in, which also renew the role when it expires")
        .argParser(nonEmpty)
        .conflicts("storageState")
    )
    .option("--storage-state <file>", "take the session from a Playwright storage state", nonEmpty)
    .option("--url <path>", "a page behind the login, by which to tell that the role has expired", nonEmpty)
    .option("--verify <file>", "steps that pass only while the role is logged in", nonEmpty)
    .addOption(envOption())
    .option("--base-url <url>", "where the app runs, in place of the environment's", nonEmpty)
    .addOption(jsonOption())
    .addHelpText("after", example("role capture member --steps login.json", "role capture admin --env staging"))
    .action(async (name, flags, command: Command) => {
      if (flags.steps === "-" && process.stdin.isTTY) command.error("--steps - needs the steps piped in.")
      return (await import("../commands/role.ts")).capture(name, flags)
    })
  role
    .command("list")
    .description("list an environment's roles")
    .addOption(envOption())
    .addOption(jsonOption())
    .addHelpText("after", example("role list --env staging"))
    .action(async (flags) => (await import("../commands/role.ts")).list(flags))
  role
    .command("push")
    .description("give the server a role, for the tests that it and its agents run")
    .argument("<name>")
    .addOption(envOption())
    .addOption(jsonOption())
    .addHelpText("after", example("role push member --env staging"))
    .action(async (name, flags) => (await import("../commands/vault.ts")).pushRole(name, flags))
  role
    .command("remove")
    .description("delete a role from this machine")
    .argument("<name>")
    .addOption(envOption())
    .addOption(jsonOption())
    .addHelpText("after", example("role remove member"))
    .action(async (name, flags) => (await import("../commands/role.ts")).remove(name, flags))
}
