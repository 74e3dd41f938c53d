import { type Command, Option } from "commander"
import { envOption, htmlOption, jsonOption, junitOption, nonEmpty, retriesOption, wholeNumber } from "../arguments.ts"
import { example } from "./help.ts"

export const stepCommands = (program: Command): void => {
  program
    .command("verify")
    .description("run one step test in a real browser, and keep its video, trace and screenshots")
    .addOption(
      new Option("--steps <file|->", "steps as JSON or YAML; - reads stdin").argParser(nonEmpty).conflicts("test")
    )
    .option("--test <id|name|file>", "a saved step test", nonEmpty)
    .addOption(envOption())
    .option("--base-url <url>", "where the app runs, in place of the environment's", nonEmpty)
    .option("--role <name>", "who runs it, in place of the test's and the environment's", nonEmpty)
    .option("--label <text>", "what to call the run in the history", nonEmpty)
    .option("--project <id>", "the server's project that the run belongs to", nonEmpty)
    .addOption(retriesOption())
    .addOption(junitOption())
    .addOption(htmlOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      `${example("verify --steps pay.yaml --base-url http://localhost:5173", 'verify --test "Member pays" --env staging')}\n\nExit codes: 0 it passed, 1 it failed, 2 it did not run or gave no verdict.`
    )
    .action(async (flags, command: Command) => {
      if (!flags.steps && !flags.test) command.error("Give --steps or --test.")
      if (flags.steps === "-" && process.stdin.isTTY) command.error("--steps - needs the steps piped in.")
      return (await import("../commands/verify.ts")).verify(flags)
    })

  program
    .command("trace")
    .description("open a step test's trace in Playwright's viewer")
    .argument("<file>")
    .option("--port <n>", "serve the viewer on this port; 0 is any that is free", wholeNumber(0, 65_535), 0)
    .addHelpText("after", example("trace trace.zip"))
    .action(async (file, flags) => (await import("../commands/trace.ts")).showTrace(file, flags))

  program
    .command("import")
    .description("turn another tool's suite into step tests")
    .argument("<format>", "playwright, cypress, webdriverio, testcafe, selenium, side, postman, har or openapi")
    .argument("<path...>", "files or folders")
    .option("--dry-run", "show the plan, and write nothing")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      `${example("import cypress cypress/e2e", "import postman api.json staging.postman_environment.json --dry-run")}\n\nExit codes: 0 every file was read, 1 usage or no readable file, 2 some file was not read or gave no test.`
    )
    .action(async (format, paths, flags) => (await import("../commands/import.ts")).importSuite(format, paths, flags))

  program
    .command("record")
    .description("turn your clicks in a browser into a step test")
    .argument("[url]", "where to start; by default, the environment's base URL")
    .option("--name <title>", "the test's name", nonEmpty)
    .option("--role <name>", "start signed in as this role", nonEmpty)
    .option("--no-role", "start logged out, as for a test of the login")
    .addOption(envOption())
    .addOption(jsonOption())
    .addHelpText("after", example("record", 'record /cart --name "Member pays" --role member'))
    .action(async (url, flags) => (await import("../commands/record.ts")).record(url, flags))
}
