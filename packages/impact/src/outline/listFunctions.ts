import { cacheFile, trusted } from "@vera/catalog"
import { modules } from "./analysers.ts"
import { analysisVersion, type Outlines } from "./Outlines.ts"

type Functions = Array<{ readonly name: string; readonly line: number }>

/** The functions of many files. One cache holds them all, since a file for each costs more than its parsing. */
export const listFunctions = async (outlines: Outlines, paths: ReadonlyArray<string>) => {
  const cache = cacheFile(outlines.snapshot.root, `functions-${analysisVersion}.json`)
  const known = new Map(cache.read(trusted<Array<[string, Functions]>>()))
  const keyOf = (path: string) => `${outlines.snapshot.files.get(path)} ${path}`
  const unknown = paths.filter((path) => !known.has(keyOf(path)))
  for (const path of unknown) {
    const { outline, failure } = await outlines.parse(modules, path, await outlines.text(path))
    const functions = outline?.units.flatMap(({ kind, name, line }) => (kind === "function" ? { name, line } : []))
    if (failure !== "unavailable") known.set(keyOf(path), functions ?? [])
  }
  const current = new Set(paths.map(keyOf))
  if (unknown.length > 0) cache.write([...known].filter(([key]) => current.has(key)))
  return paths.map((path) => ({ path, functions: known.get(keyOf(path)) ?? [] }))
}
