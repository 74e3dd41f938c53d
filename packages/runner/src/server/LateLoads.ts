import { posix } from "node:path"
import type { Source } from "@vera/core"
import type { Repository } from "../maps/Repository.ts"
import type { LoggedStretch } from "./ProcessLog.ts"
import type { ServerScripts } from "./ServerScripts.ts"

const stem = (path: string) => posix.basename(path).replace(/\.[^.]*$/, "")

/** The last segments by which an import may name a file: an index goes by its folder or its package's. */
const namesOf = (path: string) =>
  stem(path) === "index" ? ["index", ".", ...path.split("/").slice(-3, -1)] : [stem(path)]

const namedIn = (text: string) =>
  new Set(
    [...text.matchAll(/["'`]([^"'`\s]+)["'`]/g)].flatMap(([, it = ""]) =>
      /^[./]+$/.test(it) ? "." : [stem(it), posix.basename(it)]
    )
  )

/**
 * Modules that a server first loaded for a request. Only that request ran their top level, and what it called, but
 * every later user of the module depends on the result. Imports are matched by file name, which errs towards too many.
 */
export class LateLoads {
  /** Loads of modules that no file names, so that any code may be using them. */
  private readonly anonymous = new Set<LoggedStretch>()
  private readonly loads = new Map<string, Set<LoggedStretch>>()
  private readonly imports = new Map<string, Array<string>>()

  constructor(
    stretches: ReadonlyArray<LoggedStretch>,
    isCommon: (stretch: LoggedStretch) => boolean,
    scripts: ServerScripts,
    repository: Repository
  ) {
    const seen = new Set<Source>()
    const plain = new Set<string>()
    for (const stretch of stretches)
      for (const fact of stretch.facts.get("ran"))
        for (const { source, isTopLevel } of scripts.executionsOf(fact)) {
          // In a bundle, a module's top level is whichever of its code runs first.
          if (!seen.has(source) && !isCommon(stretch)) {
            this.loads.set(source.path, (this.loads.get(source.path) ?? new Set<LoggedStretch>()).add(stretch))
            if (isTopLevel) plain.add(source.path)
          }
          seen.add(source)
        }
    if (this.loads.size === 0) return

    const texts = new Map([...seen].map(({ path, text }) => [path, text ?? repository.read(path) ?? ""]))
    const byName = new Map<string, Array<string>>()
    for (const path of this.loads.keys())
      for (const name of namesOf(path)) if (!byName.get(name)?.push(path)) byName.set(name, [path])
    for (const [path, text] of texts) {
      const imported = [...namedIn(text)].flatMap((name) => byName.get(name) ?? []).filter((it) => it !== path)
      this.imports.set(path, imported)
      for (const it of imported) plain.delete(it)
    }
    for (const path of plain) for (const stretch of this.loads.get(path) ?? []) this.anonymous.add(stretch)
  }

  /** The stretches that loaded the files at `paths` and all that those import. */
  behind(paths: Iterable<string>): Set<LoggedStretch> {
    const reached = new Set(paths)
    for (const path of reached) for (const imported of this.imports.get(path) ?? []) reached.add(imported)
    return new Set([...this.anonymous, ...[...reached].flatMap((path) => [...(this.loads.get(path) ?? [])])])
  }
}
