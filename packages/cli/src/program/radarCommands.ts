import { type Command, Option } from "commander"
import { envOption, jsonOption, nonEmpty, previewOptions, wholeNumber } from "../arguments.ts"
import { example } from "./help.ts"

const crawling = (command: Command, maxPages: number) => {
  const preview = previewOptions().filter((it) => it.long !== "--source-maps")
  for (const option of [envOption(), ...preview]) command.addOption(option)
  return command
    .option("--role <name>", "who crawls, in place of the environment's role", nonEmpty)
    .option("--no-role", "crawl logged out")
    .option("--max-pages <n>", `how many pages to read; by default, ${maxPages}`, wholeNumber(1, 50_000))
    .option(
      "--samples <n>",
      "how many URLs of one page, such as /orders/1, to open; by default, 3",
      wholeNumber(1, 50_000)
    )
    .addOption(jsonOption())
}

export const radarCommands = (program: Command): void => {
  crawling(program.command("radar"), 1000)
    .description("scan the app's pages, and list what changed and which tests that puts at risk")
    .addOption(
      new Option(
        "--accept [page|cause...]",
        "scan nothing, and take the last scan's changes into the baseline"
      ).conflicts(["reset", "strict"])
    )
    .addOption(new Option("--reset", "make this scan the baseline").conflicts("strict"))
    .option("--local", "scan from here, although there is a server")
    .option("--strict", "exit 3 if a page changed, and 2 if there is no baseline or a page of it was not reached")
    .addHelpText(
      "after",
      `${example("radar --base-url http://localhost:5173", "radar --accept /cart")}\n\nExit codes: 0 the scan ended, 1 usage, 2 the app was down or the login was lost.`
    )
    .action(async (flags) => (await import("../commands/radar.ts")).radar(flags))

  crawling(program.command("cover"), 100)
    .description("propose a smoke test for each page that no test visits")
    .option("-y, --yes", "write the tests without asking")
    .addHelpText("after", example("cover --base-url http://localhost:5173", "cover --role admin --yes"))
    .action(async (flags) => (await import("../commands/radar.ts")).cover(flags))
}
