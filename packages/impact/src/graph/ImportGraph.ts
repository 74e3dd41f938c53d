import { isBuiltin } from "node:module"
import { posix } from "node:path"
import { append } from "@vera/core/plain"
import picomatch from "picomatch"
import { digest } from "../digest.ts"
import { isScript } from "../fileKinds.ts"
import { once } from "../once.ts"
import { type FileIndex, fileIndex } from "../outline/fileIndex.ts"
import type { Outlines } from "../outline/Outlines.ts"
import type { ManifestOutline } from "../packages/changedManifest.ts"
import type { Import } from "../source/ModuleOutline.ts"
import { type FileFacts, hasFacts, type Resolver, readFacts } from "./FileFacts.ts"
import { isFileTarget, stemOf, withoutQuery } from "./targets.ts"

export interface Edge {
  readonly from: string
  readonly specifier: string
  readonly kind: Import["kind"]
}

/** `require(name)`, or a computed path that only climbs, which could load anything. */
const isOpaque = ({ kind, specifier }: Pick<Edge, "kind" | "specifier">) =>
  kind === "glob" && /^(\.\.?\/)+\*\*$/.test(specifier)

/** Plugins import components for the tags that use them. Nuxt puts a component's folders before its name. */
const tagsOf = (path: string): Array<string> => {
  if (!/\.(vue|svelte|md)$/.test(path)) return []
  const words = path
    .replace(/(\/index)?\.\w+$/, "")
    .toLowerCase()
    .split("/")
    .map((it) => it.replace(/[^a-z\d]/g, ""))
  return [
    ...new Set([1, 2, 3].flatMap((count) => ["", "lazy"].map((prefix) => `<${prefix}${words.slice(-count).join("")}>`)))
  ]
}

const mentionOf = (specifier: string) => (specifier.startsWith("<") ? specifier.toLowerCase() : specifier)
const stemOfImport = (from: string, specifier: string) => stemOf(posix.join(from, "..", withoutQuery(specifier)))

/** The keys of the index, by which files are found without reading the facts of them all. */
const keys = {
  importing: (target: string) => `>${target}`,
  mentioning: (name: string) => `@${name}`,
  /** An import with this ending can be taken over by a new file of that name. */
  endingIn: (stem: string) => `~${stem}`,
  holding: (hash: string) => `#${hash}`,
  glob: "glob",
  unresolved: "unresolved",
  /** It may yet be generated. */
  missing: "missing"
}

const keysOf = ({ edges, words = [], borrows, compilesTypes }: FileFacts): Array<string> => [
  ...edges.flatMap(([specifier, kind, ...targets]) => {
    if (kind === "mention") return keys.mentioning(mentionOf(specifier))
    if (kind === "glob") return keys.glob
    const ending = keys.endingIn(stemOf(withoutQuery(specifier)))
    return [
      ending,
      ...targets.map(keys.importing),
      ...(targets.length > 0 ? [] : [keys.unresolved, ...(specifier.startsWith(".") ? [keys.missing] : [])])
    ]
  }),
  ...words.map(keys.holding),
  ...(borrows ? ["borrows"] : []),
  ...(compilesTypes ? ["compilesTypes"] : [])
]

/** Who imports what, among the files of the working directory. */
export class ImportGraph {
  private readonly importers = new Map<string, Array<Edge>>()

  constructor(
    private readonly paths: ReadonlyArray<string>,
    private readonly index: FileIndex<FileFacts>,
    /** For imports that the graph does not hold, such as one that an edit removed. */
    readonly resolver: () => Promise<Resolver>
  ) {}

  factsOf(path: string): FileFacts | undefined {
    return this.index.get(path)
  }

  filesThat(fact: "borrows" | "compilesTypes"): ReadonlyArray<string> {
    return this.index.having(fact)
  }

  /** The files that hold a word among their free names or translation keys. */
  holding(word: string): ReadonlyArray<string> {
    return this.index.having(keys.holding(digest(word)))
  }

  /** Every import of a file or package, those of its types included, and every mention of its name. */
  importersOf(target: string): ReadonlyArray<Edge> {
    const isCode = isScript(target)
    const edges = this.importers.get(target) ?? [
      ...this.edgesWith(keys.importing(target), ([, kind, ...targets]) => kind !== "glob" && targets.includes(target)),
      ...this.globs().filter((glob) => glob.from !== target && (isCode || !isOpaque(glob)) && glob.matches(target)),
      ...[...tagsOf(target), ...(isCode ? [] : [posix.basename(target)])].flatMap((name) =>
        this.edgesWith(
          keys.mentioning(name),
          ([specifier, kind]) => kind === "mention" && mentionOf(specifier) === name
        )
      )
    ]
    this.importers.set(target, edges)
    return edges
  }

  /** The files that would load a file: its importers, without those of types and without guesses. */
  loadersOf(target: string): Array<string> {
    return this.importersOf(target).flatMap((edge) => (edge.kind === "type" || isOpaque(edge) ? [] : edge.from))
  }

  /** The scripts, components and sheets that a file can load. */
  importsOf(path: string): Array<string> {
    return (this.factsOf(path)?.edges ?? []).flatMap(([specifier, kind, ...targets]) => {
      if (kind === "type" || isOpaque({ kind, specifier })) return []
      if (kind === "mention") return specifier.startsWith("<") ? this.componentsFor(specifier) : []
      if (kind !== "glob") return targets.filter(isFileTarget)
      const matches = picomatch(targets, { dot: true })
      return this.paths.filter((it) => matches(it))
    })
  }

  /** What a file's import resolves to; undefined if the file has no such import. */
  targetsOf(path: string, specifier: string): ReadonlyArray<string> | undefined {
    return this.factsOf(path)
      ?.edges.find((edge) => edge[0] === specifier && edge[1] !== "mention")
      ?.slice(2)
  }

  /** Imports that lead nowhere, and may have led to a file that is now gone. */
  danglingTo(path: string): Array<Edge> {
    return this.edgesWith(
      keys.unresolved,
      ([, kind, target]) => !target && (kind === "static" || kind === "lazy")
    ).filter(({ from, specifier }) => !isBuiltin(specifier) && stemOfImport(from, specifier) === stemOf(path))
  }

  /** Imports of a package that is neither installed nor declared. */
  danglingToPackage(name: string): Array<Edge> {
    return this.edgesWith(
      keys.unresolved,
      ([specifier, kind, target]) => !target && kind !== "type" && `${specifier}/`.startsWith(`${name}/`)
    )
  }

  /** The components that a tag may stand for. */
  componentsFor(tag: string): ReadonlyArray<string> {
    return this.byTag().get(mentionOf(tag)) ?? []
  }

  private edgesWith(key: string, isWanted: (edge: FileFacts["edges"][number]) => boolean) {
    return this.index
      .having(key)
      .flatMap((from) =>
        (this.factsOf(from)?.edges ?? [])
          .filter(isWanted)
          .map(([specifier, kind, ...targets]) => ({ from, specifier, kind, targets }))
      )
  }

  private readonly globs = once(() =>
    this.edgesWith(keys.glob, ([, kind]) => kind === "glob").map((edge) => ({
      ...edge,
      matches: picomatch(edge.targets, { dot: true })
    }))
  )

  private readonly byTag = once(() => {
    const components = new Map<string, Array<string>>()
    for (const path of this.paths) for (const tag of tagsOf(path)) append(components, tag, path)
    return components
  })
}

const affectsResolution = (path: string) =>
  path.endsWith(".json") && /(^|\/)(package|[jt]sconfig[\w.-]*)\.json$/.test(path)

export const loadImportGraph = async (
  outlines: Outlines,
  manifests: ReadonlyMap<string, ManifestOutline>
): Promise<ImportGraph> => {
  const { snapshot } = outlines
  const paths = [...snapshot.files.keys()]
  const resolver = once(async () => (await import("./createResolver.ts")).createResolver(snapshot, manifests))
  const index = await fileIndex<FileFacts>(snapshot, {
    name: "imports",
    stamp: digest(
      paths
        .filter(affectsResolution)
        .map((path) => snapshot.files.get(path))
        .join()
    ),
    paths,
    compute: async (path) => (hasFacts(path) ? readFacts(outlines, path, await resolver()) : null),
    keysOf,
    outdatedBy: (changed) => [
      keys.missing,
      ...changed.flatMap((path) => [keys.endingIn(stemOf(path)), keys.importing(path)])
    ]
  })
  return new ImportGraph(paths, index, resolver)
}
