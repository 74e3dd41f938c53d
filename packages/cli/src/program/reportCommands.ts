import type { Command } from "commander"
import {
  envOption,
  jsonOption,
  junitOption,
  list,
  nonEmpty,
  retriesOption,
  timeoutOption,
  wholeNumber,
  word,
  workersOption
} from "../arguments.ts"
import { example, exitCodes } from "./help.ts"

export const reportCommands = (program: Command, playwrightArgs: ReadonlyArray<string>): void => {
  program
    .command("report")
    .description("merge the JSON of check or test, and publish it as a pull request comment or as Markdown")
    .argument("<file...>", "what --json printed, or folders of such files")
    .option("--markdown", "print Markdown in GitHub Actions too, and publish nothing")
    .option("--no-comment", "write the job summary and annotations, and no comment")
    .option("--pr <number>", "the pull request, when the workflow's event has none", wholeNumber(1))
    .option("--key <name>", "reports with different keys keep separate comments", word, "check")
    .option("--source-url <url>", "in Markdown, link files under this URL", nonEmpty)
    .addOption(junitOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      `${example("report check.json", "report shards/ --junit junit.xml", "report check.json --markdown > note.md")}\n${exitCodes}`
    )
    .action(async (files, flags) => (await import("../commands/report.ts")).report(files, flags))

  program
    .command("release-check")
    .description("say whether this commit can ship, and why")
    .usage("--base <tag> [options] [-- <Playwright arguments>]")
    .requiredOption("--base <tag>", "the last release", nonEmpty)
    .option("--run", "run the whole suite first")
    .option("--results <a,b>", 'files or folders of what "test --json" printed in other jobs', list)
    .addOption(envOption())
    .addOption(workersOption())
    .addOption(retriesOption())
    .addOption(timeoutOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      `${example("release-check --base v1.4.0 --run", "release-check --base v1.4.0 --results shards/")}\n\nExit codes: 0 ship, 1 usage or config, 2 missing evidence, 3 failing tests, 4 another criterion.`
    )
    .action(async (flags) => (await import("../commands/release.ts")).releaseCheck({ ...flags, playwrightArgs }))
}
