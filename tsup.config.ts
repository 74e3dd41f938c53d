import { defineConfig, type Options } from "tsup"

const library = (name: string, entry: Record<string, string> = { index: "index.ts" }): Options => ({
  entry: Object.fromEntries(Object.entries(entry).map(([out, file]) => [out, `packages/${name}/src/${file}`])),
  outDir: `packages/${name}/dist`,
  format: "esm",
  target: "node20",
  clean: ["*.js", "!types"],
  silent: true,
  removeNodeProtocol: false,
  skipNodeModulesBundle: true
})

export default defineConfig([library("core"), library("catalog"), library("impact"), library("runner"), library("sdk")])
