// Fails when a package imports against the arrows in docs/architecture.md, or past another package's public exports.
import { readdirSync, readFileSync } from "node:fs"
import { dirname, join, relative, resolve } from "node:path"
import { parseSync } from "oxc-parser"

const arrows = {
  core: [],
  catalog: ["core"],
  impact: ["catalog"],
  runner: ["catalog"],
  importers: ["impact"],
  radar: ["runner"],
  sdk: ["importers", "radar"],
  mcp: ["sdk"],
  cli: ["mcp"],
  dashboard: ["sdk"],
  server: ["mcp"]
}
const below = (name) => arrows[name].flatMap((next) => [next, ...below(next)])

const packages = resolve(process.argv[2] ?? "packages")
const manifest = (name) => JSON.parse(readFileSync(join(packages, name, "package.json"), "utf8"))

const specifiers = (file) => {
  const text = readFileSync(file, "utf8")
  const { staticImports, staticExports, dynamicImports } = parseSync(file, text).module
  return [
    ...staticImports.map((entry) => entry.moduleRequest.value),
    ...staticExports.flatMap(({ entries }) => entries.flatMap((entry) => entry.moduleRequest?.value ?? [])),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => text.slice(start + 1, end - 1))
  ]
}

const fault = (name, file, specifier) => {
  if (specifier.startsWith(".")) {
    const leaves = relative(join(packages, name), resolve(dirname(file), specifier)).startsWith("..")
    return leaves ? "reaches into another package's files" : undefined
  }
  if (name === "core" && specifier.startsWith("node:")) return "does I/O in core"
  const [, target, subpath = ""] = /^@vera\/([^/]+)(\/.*)?$/.exec(specifier) ?? []
  if (!target) return undefined
  if (!below(name).includes(target)) return "goes against the arrows"
  if (!manifest(target).exports[`.${subpath}`]) return "is not a public export"
  const { dependencies, devDependencies } = manifest(name)
  return { ...dependencies, ...devDependencies }[`@vera/${target}`] ? undefined : "is missing from package.json"
}

for (const name of readdirSync(packages)) {
  if (!arrows[name]) throw new Error(`Give packages/${name} its arrows in scripts/check-imports.mjs.`)
  const source = join(packages, name, "src")
  for (const entry of readdirSync(source, { recursive: true }).filter((path) => /\.[cm]?tsx?$/.test(path))) {
    const file = join(source, entry)
    for (const specifier of specifiers(file)) {
      const problem = fault(name, file, specifier)
      if (!problem) continue
      console.error(`${relative(".", file)}: "${specifier}" ${problem}`)
      process.exitCode = 1
    }
  }
}
