import { cp } from "node:fs/promises"
import { defineConfig, type Options } from "tsup"
import cli from "./packages/cli/package.json" with { type: "json" }
import { shapeChunks } from "./scripts/shapeChunks.ts"

const build = (name: string, entry: Record<string, string>): Options => ({
  entry: Object.fromEntries(Object.entries(entry).map(([out, file]) => [out, `packages/${name}/src/${file}`])),
  outDir: `packages/${name}/dist`,
  target: "node20",
  silent: true,
  removeNodeProtocol: false
})

const library = (name: string, entry: Record<string, string> = {}): Options => ({
  ...build(name, { index: "index.ts", ...entry }),
  format: "esm",
  clean: ["!types/**", "!*.tsbuildinfo", "!*.cjs", "!dashboard/**"],
  // Footprints follow these from a package's build to its source.
  sourcemap: true,
  skipNodeModulesBundle: true
})

/** Bundles read other packages from source, so that no build waits for another. */
const fromSource: Options["esbuildOptions"] = (options) => {
  options.conditions = ["vera-source"]
}

/**
 * A self-contained script that Node loads into Playwright or a user's server with `--require`. Its package finds it
 * through "imports", and so does the command line's bundle, which has a copy so that it needs no other Vera package.
 */
const preload = (name: string, out: string, file: string, more: Options = {}): Options => ({
  ...build(name, { [out]: file }),
  format: "cjs",
  outExtension: () => ({ js: ".cjs" }),
  noExternal: [/.*/],
  esbuildOptions: fromSource,
  onSuccess: () => cp(`packages/${name}/dist/${out}.cjs`, `packages/cli/dist/${out}.cjs`),
  ...more
})

/** Playwright wants a reporter to be the whole export of its file. */
const asReporter = { footer: { js: "module.exports = module.exports.default" } }

export default defineConfig([
  library("core", {
    plain: "plain.ts",
    radar: "radar/index.ts",
    steps: "steps/index.ts",
    repair: "repair/index.ts"
  }),
  library("catalog", { inside: "inside.ts", steps: "steps/index.ts" }),
  preload("catalog", "listing", "listing/preload.ts", asReporter),
  library("impact", { faults: "faults/index.ts", source: "source/index.ts", maps: "map/index.ts" }),
  library("runner"),
  preload("runner", "preload", "inside/preload.ts", asReporter),
  preload("runner", "supervise", "job/supervise.ts"),
  library("importers"),
  library("mcp"),
  library("radar", { repair: "repair/index.ts" }),
  library("server", { main: "main.ts", mergeThread: "map/mergeThread.ts" }),
  library("sdk", {
    api: "api/index.ts",
    report: "report/index.ts",
    github: "github/index.ts",
    worker: "worker/index.ts"
  }),
  // One bundle, split where code loads on demand, starts several times faster than its modules would.
  {
    ...build("cli", { main: "main.ts" }),
    format: "esm",
    clean: ["!types/**", "!*.tsbuildinfo", "!*.cjs"],
    minify: true,
    shims: true,
    esbuildPlugins: [shapeChunks("packages/cli/src/commands/runCommand.ts")],
    // It holds all but its own dependencies, which are native or read their own files.
    noExternal: [new RegExp(`^(?!(${Object.keys(cli.dependencies).join("|")})(/|$))`)],
    // CommonJS libraries in the bundle require Node's own modules.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);'
    },
    esbuildOptions: fromSource
  }
])
