import { type Command, Option } from "commander"
import {
  baseOption,
  envOption,
  htmlOption,
  jsonOption,
  junitOption,
  list,
  nonEmpty,
  onlyOption,
  previewOptions,
  retriesOption,
  shardOption,
  timeoutOption,
  wholeNumber,
  workersOption
} from "../arguments.ts"
import { example, exitCodes } from "./help.ts"

export const runCommands = (program: Command, playwrightArgs: ReadonlyArray<string>): void => {
  const test = program
    .command("test")
    .description("run the Playwright specs and step tests, and record each test's footprint")
    .usage("[options] [filter...] [-- <Playwright arguments>]")
    .argument("[filter...]", "part of a test's path or title, a @tag, or file:line")
    .addOption(
      new Option("--suite <name>", "have the server run this suite of its own instead")
        .argParser(nonEmpty)
        .conflicts(["only", "shard", "workers", "header", "sourceMaps"])
    )
    .addHelpText("after", `${example("test", "test checkout -- --project=chromium --workers=4")}\n${exitCodes}`)
    .action(async (filters, flags, command: Command) => {
      if (flags.suite && filters.length + playwrightArgs.length > 0)
        command.error("--suite runs the whole suite on the server, so it takes no filter and no Playwright argument.")
      const { test, testSuite } = await import("../commands/check.ts")
      return flags.suite ? testSuite(flags.suite, flags) : test(filters, { ...flags, playwrightArgs })
    })

  const check = program
    .command("check")
    .description("list the tests that your changes need, and with --run run them")
    .usage("[options] [-- <Playwright arguments>]")
    .addOption(baseOption())
    .addOption(
      new Option("--files <a,b,c>", "treat these files as changed, in place of the diff")
        .argParser(list)
        .conflicts("base")
    )
    .addOption(
      new Option("--selection <file>", 'use the selection that "check --json" printed for this commit')
        .argParser(nonEmpty)
        .conflicts(["base", "files", "strict", "withAlwaysRun"])
    )
    .option("--run", "run the selected tests, likeliest failure first")
    .option("--local", "run step tests on this machine and not on the server")
    .option("--shadow", "with --run: run every test, and report failures that selection would have missed")
    .option("--strict", "exit 4 when the changes touch a rule that no test protects")
    .option("--with-always-run", "also select the tests tagged @smoke, or --always-run-tag")
    .addOption(
      new Option("--always-run-tag <tag>", "the tag of the tests to select always")
        .argParser(list)
        .implies({ withAlwaysRun: true })
    )
    .addHelpText(
      "after",
      `${example("check", "check --run --base origin/main --strict", "check --files src/cart.ts --json")}\n${exitCodes}`
    )
    .action(async (flags, command: Command) => {
      for (const flag of ["shadow", "shard"]) if (flags[flag] && !flags.run) command.error(`--${flag} needs --run.`)
      if ((flags.junit || flags.html) && !flags.run) command.error("--junit and --html need --run.")
      return (await import("../commands/check.ts")).check({ ...flags, playwrightArgs })
    })

  for (const command of [test, check]) {
    const where = [envOption(), ...previewOptions()]
    const how = [onlyOption(), workersOption(), retriesOption(), shardOption(), timeoutOption()]
    for (const option of [...where, ...how, junitOption(), htmlOption(), jsonOption()]) command.addOption(option)
  }

  program
    .command("affected")
    .description("list the tests that reach a file")
    .argument("<file...>", "files or folders")
    .addOption(envOption())
    .addOption(jsonOption())
    .addHelpText("after", example("affected src/checkout.ts"))
    .action(async (files, flags) =>
      (await import("../commands/check.ts")).affected(files, { ...flags, playwrightArgs })
    )

  program
    .command("watch")
    .description("after each save, run the tests that it needs")
    .usage("[dir] [--affected] [options] [-- <Playwright arguments>]")
    .argument("[dir]", "only saves in this folder start a pass", ".")
    .option("--affected", "choose the tests by what changed; without it, run the server's tests with --tag")
    .option("--base <ref>", "cover the whole diff from this ref in each pass, not only the latest changes", nonEmpty)
    .option("--tag <tag>", "run the tests with this tag in every pass", list)
    .option("--max <n>", "refuse a pass that needs more tests than this", wholeNumber(1), 50)
    .addOption(envOption())
    .addOption(onlyOption())
    .addOption(workersOption())
    .addOption(retriesOption())
    .option("--debounce <ms>", "wait until nothing has been saved for this long", wholeNumber(0), 500)
    .option("--verbose", "show why each test is selected, and Playwright's own output")
    .addHelpText("after", example("watch . --affected", "watch src --affected --tag smoke -- --project=chromium"))
    .action(async (dir, flags, command: Command) => {
      if (!flags.affected && (flags.base || flags.only || playwrightArgs.length > 0))
        command.error("--base, --only and Playwright's arguments need --affected.")
      const { watch, watchTags } = await import("../commands/watch.ts")
      return flags.affected ? watch(dir, { ...flags, playwrightArgs }) : watchTags(dir, flags)
    })
}
