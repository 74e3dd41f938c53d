import { readFileSync } from "node:fs"
import { dirname, relative, resolve } from "node:path"
import { parseSync } from "oxc-parser"
import type { Options } from "tsup"

type Plugin = NonNullable<Options["esbuildPlugins"]>[number]

/**
 * Makes esbuild cut the command line's bundle where it starts soonest.
 *
 * - Each import from a package's `index.ts` names the file that declares it. A command would otherwise load all the
 *   files of that index that any other command uses.
 * - Each module that loads on demand imports `base`, which has loaded by then anyway. All that `base` needs is thus one
 *   chunk, where it would be one for each set of modules that share a part of it.
 */
export const shapeChunks = (base: string): Plugin => ({
  name: "shape-chunks",
  setup(build) {
    const kind = "import-statement"
    build.onResolve({ filter: /^later:/ }, async ({ path, resolveDir }) => {
      const target = await build.resolve(path.slice("later:".length), { kind, resolveDir })
      return { path: relative(".", target.path), namespace: "later" }
    })
    build.onLoad({ filter: /./, namespace: "later" }, ({ path }) => ({
      contents: `import ${JSON.stringify(resolve(base))}; export * from ${JSON.stringify(resolve(path))}`,
      resolveDir: resolve(".")
    }))

    const declared = new Map<string, Map<string, string>>()
    /** By exported name, the file that declares it so. */
    const declarations = (path: string): Map<string, string> => {
      const known = declared.get(path)
      if (known) return known
      const found = new Map<string, string>()
      declared.set(path, found)
      const { staticExports } = parseSync(path, readFileSync(path, "utf8")).module
      for (const { moduleRequest, importName, exportName, isType } of staticExports.flatMap((it) => it.entries)) {
        const from = moduleRequest?.value.startsWith(".") && declarations(resolve(dirname(path), moduleRequest.value))
        if (isType) continue
        if (exportName.name)
          found.set(exportName.name, (from && importName.name === exportName.name && from.get(exportName.name)) || path)
        else for (const [name, file] of from || []) found.set(name, file)
      }
      return found
    }

    build.onLoad({ filter: /packages[/\\]\w+[/\\]src[/\\].*\.ts$/ }, async ({ path }) => {
      let contents = readFileSync(path, "utf8")
      const imports = contents.includes('"@vera/') ? parseSync(path, contents).module.staticImports : []
      for (const { start, end, moduleRequest, entries } of imports.toReversed()) {
        if (!moduleRequest.value.startsWith("@vera/") || entries.some((it) => !it.importName.name)) continue
        const index = await build.resolve(moduleRequest.value, { kind, resolveDir: dirname(path) })
        const direct = entries.flatMap(({ importName: { name }, localName, isType }) => {
          const file = declarations(index.path).get(`${name}`) ?? index.path
          return isType ? [] : `import { ${name} as ${localName.value} } from ${JSON.stringify(file)};`
        })
        contents = contents.slice(0, start) + direct.join("") + contents.slice(end)
      }
      return { contents: contents.replace(/\bimport\(\s*"(?=(\.[^"]+\.ts|@vera\/[^"]+)")/g, "$&later:"), loader: "ts" }
    })
  }
})
