import { readFileSync } from "node:fs"
import { join, posix } from "node:path"
import { append } from "@vera/core/plain"

interface Bundler {
  readonly dependency: string
  readonly config?: RegExp
  readonly advice: (config: string | undefined) => string
}

const set = (setting: string, fallback: string) => (config: string | undefined) =>
  `Set \`${setting}\` in ${config ?? fallback}`

/** Frameworks come before the bundlers that they wrap. */
const bundlers: ReadonlyArray<Bundler> = [
  { dependency: "next", config: /^next\.config\./, advice: set("productionBrowserSourceMaps: true", "next.config.js") },
  { dependency: "nuxt", config: /^nuxt\.config\./, advice: set("sourcemap: { client: true }", "nuxt.config.ts") },
  { dependency: "@angular/core", config: /^angular\.json$/, advice: set('"sourceMap": true', "angular.json") },
  { dependency: "react-scripts", advice: () => "Set the environment variable `GENERATE_SOURCEMAP=true` for the build" },
  {
    dependency: "astro",
    config: /^astro\.config\./,
    advice: set("vite: { build: { sourcemap: true } }", "astro.config.mjs")
  },
  {
    dependency: "@vue/cli-service",
    config: /^vue\.config\./,
    advice: set("productionSourceMap: true", "vue.config.js")
  },
  {
    dependency: "@rsbuild/core",
    config: /^rsbuild\.config\./,
    advice: set('output: { sourceMap: { js: "source-map" } }', "rsbuild.config.ts")
  },
  { dependency: "@rspack/core", config: /^rspack\.config\./, advice: set('devtool: "source-map"', "rspack.config.js") },
  { dependency: "vite", config: /^vite\.config\./, advice: set("build: { sourcemap: true }", "vite.config.ts") },
  { dependency: "webpack", config: /^webpack\..*[jt]s$/, advice: set('devtool: "source-map"', "webpack.config.js") },
  { dependency: "parcel", advice: () => "Remove `--no-source-maps` from the Parcel command" },
  { dependency: "rollup", config: /^rollup\.config\./, advice: set("output: { sourcemap: true }", "rollup.config.js") },
  { dependency: "esbuild", advice: () => "Pass `--sourcemap` (or `sourcemap: true`) to esbuild" }
]

const manifestOf = (root: string, folder: string): Record<string, Record<string, string> | undefined> => {
  try {
    return JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8").replace(/^\uFEFF/, ""))
  } catch {
    return {}
  }
}

/**
 * One sentence that names the setting that turns source maps on. It looks in the packages around the Playwright
 * `config` first, and trusts a bundler's config file over a script that calls it, and that over a dependency.
 */
export const sourceMapAdvice = (root: string, files: ReadonlySet<string>, config: string): string => {
  const namesIn = new Map<string, Array<string>>()
  for (const path of files) {
    const [folder, name] = [posix.dirname(path), posix.basename(path)]
    if (name === "package.json" || bundlers.some((it) => it.config?.test(name))) append(namesIn, folder, name)
  }
  const distance = (folder: string) => {
    const way = posix.relative(`/${posix.dirname(config)}`, `/${folder}`)
    return way ? way.split("/").length : 0
  }
  const clues = [...namesIn].flatMap(([folder, names]) => {
    const { scripts = {}, dependencies, devDependencies } = manifestOf(root, folder)
    const words = new Set(Object.values(scripts).join(" ").split(/\s+/))
    return bundlers.flatMap((bundler, order) => {
      const name = names.find((it) => bundler.config?.test(it))
      const isCalled = words.has(bundler.dependency)
      if (!name && !(bundler.dependency in { ...dependencies, ...devDependencies }) && !isCalled) return []
      // A Vite config may be there for Vitest alone, so a script that calls the tool counts too.
      const doubt = name || isCalled ? distance(folder) * 2 + (name && isCalled ? 0 : 1) : 1000 + distance(folder)
      return { rank: doubt * 100 + order, advice: bundler.advice(name && posix.join(folder, name)) }
    })
  })
  const advice = clues.sort((a, b) => a.rank - b.rank)[0]?.advice ?? "Turn on source maps in the app's build"
  return `${advice}, then build the app again.`
}
