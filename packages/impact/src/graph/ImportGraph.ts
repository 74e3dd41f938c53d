import { posix } from "node:path"
import picomatch from "picomatch"
import { digest } from "../digest.ts"
import { isScript } from "../fileKinds.ts"
import { once } from "../once.ts"
import { fileIndex } from "../outline/fileIndex.ts"
import type { Outlines } from "../outline/Outlines.ts"
import type { Import } from "../source/ModuleOutline.ts"
import { type FileFacts, hasFacts, type Resolver, readFacts } from "./FileFacts.ts"
import { isFileTarget, stemOf, withoutQuery } from "./targets.ts"

export interface Edge {
  readonly from: string
  readonly specifier: string
  readonly kind: Import["kind"]
}

/** `require(name)`, which could load anything. */
export const isOpaque = ({ kind, specifier }: Pick<Edge, "kind" | "specifier">) =>
  kind === "glob" && specifier === "./**"

/** Everything that `next` leads to from `start`, `start` included. */
export const closure = (start: Iterable<string>, next: (path: string) => Iterable<string>): Set<string> => {
  const found = new Set(start)
  for (const path of found) for (const other of next(path)) found.add(other)
  return found
}

const push = <A>(lists: Map<string, Array<A>>, key: string, item: A) => {
  const list = lists.get(key)
  if (list) list.push(item)
  else lists.set(key, [item])
}

/** Plugins import components for the tags that use them. Nuxt puts a component's folders before its name. */
const tagsOf = (path: string): Array<string> => {
  if (!/\.(vue|svelte|md)$/.test(path)) return []
  const words = path
    .replace(/(\/index)?\.\w+$/, "")
    .toLowerCase()
    .split("/")
    .map((it) => it.replace(/[^a-z\d]/g, ""))
  return [1, 2, 3].flatMap((count) => [`<${words.slice(-count).join("")}>`, `<lazy${words.slice(-count).join("")}>`])
}

const mentionKey = (specifier: string) => (specifier.startsWith("<") ? specifier.toLowerCase() : specifier)

/** Who imports what, among the files of the working directory. */
export class ImportGraph {
  private readonly incoming = new Map<string, Array<Edge>>()
  private readonly mentions = new Map<string, Array<Edge>>()
  private readonly globs: Array<Edge & { readonly matches: (path: string) => boolean }> = []
  private readonly unresolved: Array<Edge> = []
  private readonly importers = new Map<string, Array<Edge>>()
  private byTag: Map<string, Array<string>> | undefined

  constructor(
    readonly facts: ReadonlyMap<string, FileFacts>,
    /** For imports that the graph does not hold, such as one that an edit removed. */
    readonly resolver: () => Promise<Resolver>
  ) {
    for (const [from, { edges }] of facts)
      for (const [specifier, kind, ...targets] of edges) {
        const edge = { from, specifier, kind }
        if (kind === "mention") push(this.mentions, mentionKey(specifier), edge)
        else if (kind === "glob") this.globs.push({ ...edge, matches: picomatch(targets, { dot: true }) })
        else if (targets.length === 0) this.unresolved.push(edge)
        else for (const target of targets) push(this.incoming, target, edge)
      }
  }

  /** Every import of a file or package, those of its types included. A component's tag counts as a static import. */
  importersOf(target: string): ReadonlyArray<Edge> {
    const edges = this.importers.get(target) ?? [
      ...(this.incoming.get(target) ?? []),
      ...this.globs.filter(
        (glob) => glob.from !== target && (isScript(target) || !isOpaque(glob)) && glob.matches(target)
      ),
      ...[...new Set(tagsOf(target)), posix.basename(target)].flatMap((name) =>
        isScript(name) ? [] : (this.mentions.get(name) ?? [])
      )
    ]
    this.importers.set(target, edges)
    return edges
  }

  /** The files that would load a file: its importers, without those of types and without guesses. */
  loadersOf(target: string): Array<string> {
    return this.importersOf(target).flatMap((edge) => (edge.kind === "type" || isOpaque(edge) ? [] : edge.from))
  }

  /** The files that a file can load. */
  importsOf(path: string): Array<string> {
    return (this.facts.get(path)?.edges ?? []).flatMap(([specifier, kind, ...targets]) => {
      if (kind === "type" || isOpaque({ kind, specifier })) return []
      if (kind === "mention") return specifier.startsWith("<") ? this.componentsFor(specifier) : []
      if (kind !== "glob") return targets.filter(isFileTarget)
      const matches = picomatch(targets, { dot: true })
      return [...this.facts.keys()].filter((it) => matches(it))
    })
  }

  /** What a file's import resolves to; undefined if the file has no such import. */
  targetsOf(path: string, specifier: string): ReadonlyArray<string> | undefined {
    return this.facts
      .get(path)
      ?.edges.find((edge) => edge[0] === specifier && edge[1] !== "mention")
      ?.slice(2)
  }

  /** Imports that lead nowhere, and may have led to a file that is now gone. */
  danglingTo(path: string): Array<Edge> {
    return this.unresolved.filter(
      (edge) =>
        edge.kind !== "type" && stemOf(posix.join(edge.from, "..", withoutQuery(edge.specifier))) === stemOf(path)
    )
  }

  /** The files that hold a word among their free names or translation keys, and perhaps a few more. */
  holding(word: string): Array<string> {
    const wanted = digest(word)
    const paths: Array<string> = []
    for (const [path, { words }] of this.facts) if (words?.includes(wanted)) paths.push(path)
    return paths
  }

  private componentsFor(tag: string) {
    if (!this.byTag) {
      this.byTag = new Map()
      for (const path of this.facts.keys()) for (const name of new Set(tagsOf(path))) push(this.byTag, name, path)
    }
    return this.byTag.get(mentionKey(tag)) ?? []
  }
}

const affectsResolution = /(^|\/)(package|[jt]sconfig[\w.-]*)\.json$/

export const loadImportGraph = async (
  outlines: Outlines,
  workspaces: ReadonlyMap<string, string>
): Promise<ImportGraph> => {
  const { snapshot } = outlines
  const paths = [...snapshot.files.keys()]
  const resolver = once(async () => (await import("./createResolver.ts")).createResolver(snapshot, workspaces))
  const facts = await fileIndex<FileFacts>(snapshot, {
    name: "imports",
    stamp: digest(paths.flatMap((path) => (affectsResolution.test(path) ? `${snapshot.files.get(path)}` : [])).join()),
    paths: paths.filter(hasFacts),
    holds: (added) => {
      // An import can lose its file, gain one, or be taken over by a new file of the same name.
      const stems = new Set(
        [...added, ...Object.keys(snapshot.tree.dirty).filter((it) => !snapshot.committed.has(it))].map(stemOf)
      )
      return ({ edges }) =>
        edges.every(([specifier, kind, target]) => {
          if (kind === "mention" || kind === "glob") return true
          if (target === undefined && specifier.startsWith(".")) return false
          if (target !== undefined && isFileTarget(target) && !snapshot.files.has(target)) return false
          return stems.size === 0 || !stems.has(stemOf(withoutQuery(specifier)))
        })
    },
    compute: async (path) => readFacts(outlines, path, await resolver())
  })
  return new ImportGraph(facts, resolver)
}
