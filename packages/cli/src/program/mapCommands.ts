import type { Command } from "commander"
import { envOption, jsonOption, list, nonEmpty, onlyOption, timeoutOption, wholeNumber } from "../arguments.ts"
import { example } from "./help.ts"

export const mapCommands = (program: Command, playwrightArgs: ReadonlyArray<string>): void => {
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
    .action(async (flags) => (await import("../commands/audit.ts")).auditMap({ ...flags, playwrightArgs }))

  const map = program.command("map").description("carry footprints between machines")
  map
    .command("export")
    .description("write this checkout's footprints as one file")
    .argument("<file>")
    .addOption(jsonOption())
    .addHelpText("after", example("map export main.vera-map"))
    .action(async (file, flags) => (await import("../commands/map.ts")).exportMap(file, flags))
  map
    .command("merge")
    .description("join exported maps, such as those of shards; the newer footprint of a test wins")
    .argument("<file...>")
    .option("--out <file>", "write the result here, and not into this checkout's cache")
    .addOption(jsonOption())
    .addHelpText("after", example("map merge shard-1.vera-map shard-2.vera-map --out main.vera-map"))
    .action(async (files, flags) => (await import("../commands/map.ts")).mergeMaps(files, flags))
  map
    .command("pull")
    .description("add an exported map to this checkout's cache")
    .argument("<source>", "a file or an http(s) URL")
    .addOption(jsonOption())
    .addHelpText("after", example("map pull https://ci.example.com/main.vera-map"))
    .action(async (source, flags) => (await import("../commands/map.ts")).mergeMaps([source], flags))
}
