import { posix } from "node:path"
import { decodedMappings, type TraceMap, traceSegment } from "@jridgewell/trace-mapping"
import type { Gap, Source } from "@vera/core"
import { eachToken, lineStarts, type MappedScript, Segments } from "./MappedScript.ts"
import { mapLinkOf, parseMap } from "./parseMap.ts"
import { isSameText, type Repository } from "./Repository.ts"

export interface MapSetting {
  readonly repository: Repository
  /** The URL or path against which relative sources resolve. */
  readonly base: string
  readonly builtAtMs: number | undefined
}

/** Adds the segments that a position in one of a map's sources stands for. */
type Placer = (offset: number, line: number, column: number) => void

export const codeFile = /\.([cm]?[jt]sx?|vue|svelte|astro|html)$/

const maxDepth = 3
const builtFolder = /(^|\/)(dist|build|lib|out|esm|cjs)\//
const componentPart = /\.(vue|svelte|astro)\?/

/** Vite's dev server maps a plain script to itself as served, with its imports rewritten line by line. */
const differsInImportsOnly = (served: string, original: string) => {
  const [a, b] = [served, original].map((text) => text.trimEnd().split(/\r?\n/))
  return (
    a?.length === b?.length &&
    a?.every(
      (line, at) => line === b?.[at] || (/["']\/|__vite|import\.meta/.test(line) && /\b(import|from)\b/.test(line))
    )
  )
}

const absoluteName = (name: string, base: string) =>
  /^([\w-]+:|\/|\\)/.test(name) ? name : posix.join(posix.dirname(base), name.replaceAll("\\", "/"))

/** Translates a script through its source map. A map with no source in the repository is never decoded. */
export const applyMap = (text: string, map: TraceMap, { repository, base, builtAtMs }: MapSetting): MappedScript => {
  const segments = new Segments(text.length)
  const sources = new Map<string, Array<Source>>()
  const packages = new Set<string>()
  const gaps: Array<Gap> = []

  const sourceOf = (path: string, content: string | undefined) => {
    const versions = sources.get(path) ?? []
    const known = versions.find((it) => it.text === content)
    if (known) return known
    const source: Source = { path, text: content, builtAtMs, emitted: () => segments.emitted(source) }
    sources.set(path, [...versions, source])
    return source
  }

  const placeIn =
    (source: Source): Placer =>
    (offset, line, column) =>
      segments.add(offset, source, line, column)

  const placeInOwn = (
    name: string,
    path: string,
    content: string | undefined,
    isAlone: boolean
  ): Placer | undefined => {
    // The loader of an image or of data gives the module that it made as the file's content.
    if (!codeFile.test(path) && !isSameText(content, repository.read(path))) return placeIn(sourceOf(path, undefined))
    const onDisk = content !== undefined && (isAlone || componentPart.test(name)) ? repository.read(path) : undefined
    const isOriginal = onDisk === undefined || content === undefined || isSameText(content, onDisk)
    if (!isOriginal && componentPart.test(name)) return placeInPart(name, path, onDisk)
    return placeIn(sourceOf(path, !isOriginal && differsInImportsOnly(content, onDisk) ? onDisk : content))
  }

  /** A block of a component that its compiler did not map back: a template stands for all of it, glue for nothing. */
  const placeInPart = (name: string, path: string, onDisk: string): Placer | undefined => {
    if (!/[?&]type=(template|script)/.test(name)) return undefined
    const source = sourceOf(path, onDisk)
    const starts = lineStarts(onDisk)
    let line = 0
    return (offset) => {
      for (; line < starts.length; line++) segments.add(offset, source, line, 0)
    }
  }

  const placeInBuilt = (path: string, depth: number): Placer | undefined => {
    const link = mapLinkOf(repository.read(path) ?? "") ?? `${posix.basename(path)}.map`
    const inline = /^data:.*;base64,(.*)/.exec(link)?.[1]
    const mapPath = inline ? path : posix.join(posix.dirname(path), link)
    const inner = parseMap(inline ? Buffer.from(inline, "base64").toString() : (repository.read(mapPath) ?? ""))
    if (!inner || depth >= maxDepth) {
      if (builtFolder.test(path) && /\.[cm]?js$/.test(path)) gaps.push({ kind: "no-source-map", subject: path })
      return undefined
    }
    const placers = placersOf(inner, posix.join(repository.root.replaceAll("\\", "/"), mapPath), depth + 1)
    return (offset, line, column) => {
      const found = traceSegment(inner, line, column)
      if (found && found.length !== 1) for (const place of placers[found[1]] ?? []) place(offset, found[2], found[3])
    }
  }

  const placersOf = (from: TraceMap, at: string, depth: number): Array<Array<Placer>> =>
    from.sources.map((entry, index) => {
      const name = absoluteName(`${from.sourceRoot?.replace(/([^/])$/, "$1/") ?? ""}${entry ?? ""}`, at)
      const content = from.sourcesContent?.[index] ?? undefined
      const origin = repository.resolve(name, content)
      if (origin.kind === "package") packages.add(origin.name)
      if (origin.kind === "built") return [placeInBuilt(origin.path, depth) ?? []].flat()
      if (origin.kind !== "own") return []
      return origin.paths.flatMap((path) => placeInOwn(name, path, content, from.sources.length === 1) ?? [])
    })

  const placers = placersOf(map, base, 0)
  if (placers.some((it) => it.length > 0)) {
    const starts = lineStarts(text)
    for (const [line, row] of decodedMappings(map).entries()) {
      for (const segment of row) {
        const offset = (starts[line] ?? text.length) + segment[0]
        segments.endAt(offset)
        if (segment.length === 1) continue
        for (const place of placers[segment[1]] ?? []) place(offset, segment[2], segment[3])
      }
      segments.endAt(starts[line + 1] ?? text.length)
    }
  }
  return {
    sources: [...sources.values()].flat(),
    packages: [...packages],
    gaps,
    executions: (shape) => segments.executions(shape)
  }
}

/** A script that is a repository file as it stands. */
export const mapToItself = (text: string, paths: ReadonlyArray<string>): MappedScript => {
  const segments = new Segments(text.length)
  const sources = paths.map((path): Source => ({ path, text, emitted: undefined }))
  eachToken(text, (offset, line, column) => {
    for (const source of sources) segments.add(offset, source, line, column)
  })
  return { sources, packages: [], gaps: [], executions: (shape) => segments.executions(shape) }
}
