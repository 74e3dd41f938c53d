import { Command, Option } from "commander"
import manifest from "../package.json" with { type: "json" }
import {
  baseOption,
  envOption,
  htmlOption,
  jsonOption,
  junitOption,
  list,
  nonEmpty,
  onlyOption,
  retriesOption,
  shardOption,
  timeoutOption,
  wholeNumber,
  word,
  workersOption
} from "./arguments.ts"

const example = (...lines: Array<string>) => `\nExamples:\n${lines.map((line) => `  vera-agent ${line}`).join("\n")}`

const exitCodes = `
Exit codes: 0 clean, 1 usage or config, 2 could not complete, 3 a test failed, 4 --strict found a gap.
When several apply, 3 comes before 2, and 2 before 4.`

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

  program
    .command("test")
    .description("run the Playwright specs and step tests, and record each test's footprint")
    .usage("[options] [filter...] [-- <Playwright arguments>]")
    .argument("[filter...]", "part of a test's path or title, a @tag, or file:line")
    .addOption(envOption())
    .addOption(onlyOption())
    .addOption(workersOption())
    .addOption(retriesOption())
    .addOption(shardOption())
    .addOption(timeoutOption())
    .addOption(junitOption())
    .addOption(htmlOption())
    .addOption(jsonOption())
    .addHelpText("after", `${example("test", "test checkout -- --project=chromium --workers=4")}\n${exitCodes}`)
    .action(async (filters, flags) => (await import("./commands/check.ts")).test(filters, { ...flags, playwrightArgs }))

  program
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
    .option("--local", "run on this machine, as Playwright specs always do")
    .option("--shadow", "with --run: run every test, and report failures that selection would have missed")
    .option("--strict", "exit 4 when the changes touch a rule that no test protects")
    .option("--with-always-run", "also select the tests tagged @smoke, or --always-run-tag")
    .addOption(
      new Option("--always-run-tag <tag>", "the tag of the tests to select always")
        .argParser(list)
        .implies({ withAlwaysRun: true })
    )
    .addOption(envOption())
    .addOption(onlyOption())
    .addOption(workersOption())
    .addOption(retriesOption())
    .addOption(shardOption())
    .addOption(timeoutOption())
    .addOption(junitOption())
    .addOption(htmlOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      `${example("check", "check --run --base origin/main --strict", "check --files src/cart.ts --json")}\n${exitCodes}`
    )
    .action(async (flags, command: Command) => {
      for (const flag of ["shadow", "shard"]) if (flags[flag] && !flags.run) command.error(`--${flag} needs --run.`)
      if ((flags.junit || flags.html) && !flags.run) command.error("--junit and --html need --run.")
      return (await import("./commands/check.ts")).check({ ...flags, playwrightArgs })
    })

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
      return (await import("./commands/verify.ts")).verify(flags)
    })

  program
    .command("trace")
    .description("open a step test's trace in Playwright's viewer")
    .argument("<file>")
    .option("--port <n>", "serve the viewer on this port; 0 is any that is free", wholeNumber(0, 65_535), 0)
    .action(async (file, flags) => (await import("./commands/trace.ts")).showTrace(file, flags))

  program
    .command("affected")
    .description("list the tests that reach a file")
    .argument("<file...>", "files or folders")
    .addOption(envOption())
    .addOption(jsonOption())
    .addHelpText("after", example("affected src/checkout.ts"))
    .action(async (files, flags) => (await import("./commands/check.ts")).affected(files, { ...flags, playwrightArgs }))

  program
    .command("watch")
    .description("after each save, run the tests that it needs")
    .usage("[dir] --affected [options] [-- <Playwright arguments>]")
    .argument("[dir]", "only saves in this folder start a pass", ".")
    .option("--affected", "choose the tests by what changed")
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
      if (!flags.affected)
        command.error(
          'Without --affected, watch queues tests on a Vera server, and none is set up. To run the tests that each save needs on this machine, use "vera-agent watch . --affected".'
        )
      return (await import("./commands/watch.ts")).watch(dir, { ...flags, playwrightArgs })
    })

  program
    .command("audit-map")
    .description("plant faults in a scratch copy, and measure which failing tests selection misses")
    .usage("[options] [-- <Playwright arguments>]")
    .option("--faults <n>", "how many faults to plant", wholeNumber(1), 20)
    .option("--seed <n>", "the same seed draws the same faults from the same code", wholeNumber(0), 1)
    .option("--kinds <a,b>", "only these kinds of fault, such as function, value, style, data or package", list)
    .option("--build <command>", "builds the app before each run, if starting it does not", nonEmpty)
    .addOption(envOption())
    .addOption(onlyOption())
    .addOption(timeoutOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      `${example("audit-map", 'audit-map --faults 50 --build "npm run build" -- --workers=4')}\n\nExit codes: 0 no miss, 1 usage or config, 2 nothing was proved, 3 a failing test was missed.`
    )
    .action(async (flags) => (await import("./commands/audit.ts")).auditMap({ ...flags, playwrightArgs }))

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
    .action(async (format, paths, flags) => (await import("./commands/import.ts")).importSuite(format, paths, flags))

  program
    .command("record")
    .description("turn your clicks in a browser into a step test")
    .argument("[url]", "where to start; by default, the environment's base URL")
    .option("--name <title>", "the test's name", nonEmpty)
    .option("--role <name>", "start signed in as this role", nonEmpty)
    .addOption(envOption())
    .addOption(jsonOption())
    .addHelpText("after", example("record", 'record /cart --name "Member pays" --role member'))
    .action(async (url, flags) => (await import("./commands/record.ts")).record(url, flags))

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
      return (await import("./commands/role.ts")).capture(name, flags)
    })
  role
    .command("list")
    .description("list an environment's roles")
    .addOption(envOption())
    .addOption(jsonOption())
    .action(async (flags) => (await import("./commands/role.ts")).list(flags))
  role
    .command("remove")
    .description("delete a role from this machine")
    .argument("<name>")
    .addOption(envOption())
    .addOption(jsonOption())
    .action(async (name, flags) => (await import("./commands/role.ts")).remove(name, flags))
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
    .action(async (files, flags) => (await import("./commands/report.ts")).report(files, flags))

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
    .action(async (flags) => (await import("./commands/release.ts")).releaseCheck({ ...flags, playwrightArgs }))

  const map = program.command("map").description("carry footprints between machines")
  map
    .command("export")
    .description("write this checkout's footprints as one file")
    .argument("<file>")
    .addOption(jsonOption())
    .addHelpText("after", example("map export main.vera-map"))
    .action(async (file, flags) => (await import("./commands/map.ts")).exportMap(file, flags))
  map
    .command("merge")
    .description("join exported maps, such as those of shards; the newer footprint of a test wins")
    .argument("<file...>")
    .option("--out <file>", "write the result here, and not into this checkout's cache")
    .addOption(jsonOption())
    .addHelpText("after", example("map merge shard-1.vera-map shard-2.vera-map --out main.vera-map"))
    .action(async (files, flags) => (await import("./commands/map.ts")).mergeMaps(files, flags))
  map
    .command("pull")
    .description("add an exported map to this checkout's cache")
    .argument("<source>", "a file or an http(s) URL")
    .addOption(jsonOption())
    .addHelpText("after", example("map pull https://ci.example.com/main.vera-map"))
    .action(async (source, flags) => (await import("./commands/map.ts")).mergeMaps([source], flags))

  return program
}
