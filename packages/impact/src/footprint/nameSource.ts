import { statSync } from "node:fs"
import { join } from "node:path"
import type { Execution, Source } from "@vera/core"
import { isComponent, isScript } from "../fileKinds.ts"
import { blobHash } from "../git/Snapshot.ts"
import { modules, styleSheets } from "../outline/analysers.ts"
import type { Outlines } from "../outline/Outlines.ts"
import { changedUnits, changesBehaviour } from "../source/changedUnits.ts"
import type { FunctionUnit, ModuleOutline } from "../source/ModuleOutline.ts"
import { functionFinder } from "./functionFinder.ts"

/**
 * How a script's copy of a file compares with the working directory's. `stale` is an earlier version. `unknown` could
 * not be compared: the map has no text, or has what a build step made of the file.
 */
export type Freshness = "current" | "stale" | "unknown"

export interface NamedSource {
  readonly freshness: Freshness
  /** Absent when positions in the source cannot be tied to functions. */
  readonly names?: {
    readonly erased: ReadonlyArray<string>
    readonly ranIn: (execution: Execution) => ReadonlyArray<string>
  }
}

/** Svelte's dev server adds an empty rule to a component's styles. */
const normalise = (text: string) => text.replace(/^\uFEFF| \*\{\}(?=<\/style>)/g, "").replaceAll("\r\n", "\n")

const namesIn = (outline: ModuleOutline, source: Source): NamedSource["names"] => {
  const { functions, collect, owning } = functionFinder(outline)
  const component = outline.units.find(
    (unit): unit is FunctionUnit => unit.kind === "function" && Boolean(unit.component)
  )
  const emitted = source.emitted && functions.length > 0 ? owning(source.emitted()) : new Set(functions)
  const erased = [
    ...functions.filter((unit) => !emitted.has(unit)),
    ...(component?.component === "bare" ? [component] : [])
  ]
  return {
    erased: erased.map((unit) => unit.name),
    ranIn: ({ entry, positions, isTopLevel }) => {
      const ran = collect(positions, "body", collect(isTopLevel ? [] : (entry ?? []), "span", new Set()))
      if (component && !isTopLevel) ran.add(component)
      return Array.from(ran, (unit) => unit.name)
    }
  }
}

/** @param wasExact Earlier maps held this file's own text, so any other text is another version of it. */
export const nameSource = async (outlines: Outlines, source: Source, wasExact: boolean): Promise<NamedSource> => {
  const { path, text, builtAtMs } = source
  const { root, tree, files } = outlines.snapshot
  const current = isScript(path) ? (await outlines.of(modules, path)).outline : undefined
  if (text === undefined) {
    const editedAtMs = statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0
    // Without the text, positions hold only if the file has not been saved since the build.
    return {
      freshness: "unknown",
      names: current && editedAtMs <= (builtAtMs ?? 0) + 1000 ? namesIn(current, source) : undefined
    }
  }
  if (
    blobHash(tree.commit, text) === files.get(path) ||
    normalise(text) === normalise((await outlines.text(path)) ?? "")
  )
    return { freshness: "current", names: current && namesIn(current, source) }

  const hashes = [text, normalise(text)].map((it) => blobHash(tree.commit, it))
  const isVersion =
    wasExact || (await Promise.all(hashes.map((hash) => outlines.hasMet(modules, path, hash)))).includes(true)
  if (!isVersion || text.trim() === "") return { freshness: "unknown" }
  const built = current && (await outlines.parse(modules, path, normalise(text))).outline
  const diff = changedUnits(built, current)
  const styles = async (it: string | undefined) =>
    isComponent(path) && JSON.stringify(await outlines.parse(styleSheets, path, it))
  const isSame =
    built &&
    !changesBehaviour(diff, built, current) &&
    diff.reordered.length === 0 &&
    (await styles(text)) === (await styles(await outlines.text(path)))
  return isSame ? { freshness: "current", names: namesIn(built, source) } : { freshness: "stale" }
}
