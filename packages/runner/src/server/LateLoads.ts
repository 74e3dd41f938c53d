import { posix } from "node:path"
import type { Source } from "@vera/core"
import { append, closure } from "@vera/core/plain"
import { packageNameIn, type Repository } from "../maps/Repository.ts"
import type { LoggedStretch } from "./ProcessLog.ts"
import type { ServerScripts } from "./ServerScripts.ts"

/** The first run of a module's code. */
export interface Load {
  readonly stretch: LoggedStretch
  /** The stretch's `ran` facts that the module's top level may have caused. */
  readonly ran: ReadonlyArray<string>
}

const stem = (path: string) => posix.basename(path).replace(/\.[^.]*$/, "")

const packageNameOf = (path: string, repository: Repository): string => {
  const folder = posix.dirname(path)
  if (folder === ".") return ""
  const name = packageNameIn(repository.read(`${folder}/package.json`))
  return name ?? packageNameOf(folder, repository)
}

/** The last segments by which an import may name a file: its own, its workspace package's, and an index's folder's. */
const namesOf = (path: string, repository: Repository) => [
  stem(path),
  posix.basename(packageNameOf(path, repository)),
  ...(stem(path) === "index" ? [".", posix.basename(posix.dirname(path))] : [])
]

const namedIn = (text: string) =>
  new Set(
    [...text.matchAll(/(["'`])([^"'`\s]+)(?=\1)/g)].flatMap(([, , it = ""]) =>
      /^[./]+$/.test(it) ? "." : [stem(it), posix.basename(it)].filter(Boolean)
    )
  )

/** Which of `sources` each may import. Imports are matched by name, which errs towards too many. */
const importsAmong = (sources: Iterable<Source>, repository: Repository) => {
  const texts = new Map([...sources].map(({ path, text }) => [path, text ?? repository.read(path) ?? ""]))
  const byName = new Map<string, Array<string>>()
  for (const path of texts.keys()) for (const name of namesOf(path, repository)) append(byName, name, path)
  const importsOf = (path: string, text: string) =>
    [...namedIn(text)].flatMap((name) => byName.get(name) ?? []).filter((it) => it !== path)
  return new Map([...texts].map(([path, text]) => [path, importsOf(path, text)]))
}

/**
 * Modules that a server first loaded for a request. Only that request ran their top level, and what it called, but
 * every later user of the module depends on the result.
 */
export class LateLoads {
  /** Loads of modules that no file names, so that any code may be using them. */
  private readonly anonymous: Array<Load> = []
  private readonly loads = new Map<string, Array<Load>>()
  private readonly imports: ReadonlyMap<string, ReadonlyArray<string>>

  constructor(
    stretches: ReadonlyArray<LoggedStretch>,
    isCommon: (stretch: LoggedStretch) => boolean,
    scripts: ServerScripts,
    repository: Repository
  ) {
    // In a bundle, a module's top level is whichever of its code runs first.
    const firsts = new Map<Source, { stretch: LoggedStretch; isBundled: boolean }>()
    for (const stretch of stretches)
      for (const fact of stretch.facts.get("ran"))
        for (const { source, isTopLevel } of scripts.executionsOf(fact))
          if (!firsts.has(source)) firsts.set(source, { stretch, isBundled: !isTopLevel })
    const late = [...firsts].filter(([, { stretch }]) => !isCommon(stretch))
    this.imports = importsAmong(late.length > 0 ? firsts.keys() : [], repository)
    const named = new Set([...this.imports.values()].flat())

    for (const [{ path }, { stretch, isBundled }] of late) {
      // A bundler's imports are all in the text, so its top level can only have called into those.
      const reach = isBundled ? this.withImports([path]) : undefined
      const isInReach = (fact: string) => !reach || scripts.executionsOf(fact).some((it) => reach.has(it.source.path))
      const load = { stretch, ran: [...stretch.facts.get("ran")].filter(isInReach) }
      append(this.loads, path, load)
      if (!isBundled && !named.has(path)) this.anonymous.push(load)
    }
  }

  private withImports(paths: Iterable<string>) {
    return closure(paths, (path) => this.imports.get(path))
  }

  /** The loads of the files at `paths` and of all that those import. */
  behind(paths: Iterable<string>): Array<Load> {
    return [...this.anonymous, ...[...this.withImports(paths)].flatMap((path) => this.loads.get(path) ?? [])]
  }
}
