import { digest } from "../digest.ts"
import type { Draft, Drafts } from "./Draft.ts"
import { isPlatformName, jsxFactories, type ModuleOutline, rootOf, starExport, type Unit } from "./ModuleOutline.ts"

interface Facts extends Pick<ModuleOutline, "exports" | "format" | "side" | "unclosed"> {
  /** TypeScript removes an import whose names serve only as types. */
  readonly dropsUnusedImports: boolean
  readonly lineOf: (offset: number) => number
}

const isBoundIn = (draft: Draft | undefined, name: string, names: "parameters" | "locals"): boolean =>
  draft !== undefined && (draft[names].has(name) || isBoundIn(draft.parent, name, names))

/** Settles which names each unit reads from its module, now that all declarations are known. */
export const finishOutline = (drafts: Drafts, { dropsUnusedImports, lineOf, ...facts }: Facts): ModuleOutline => {
  if (drafts.pragmas.length > 0) {
    const shape = { kind: "statement", declares: [], hasEffect: true, dereferences: [], binds: "unknown" } as const
    drafts.add("compiler directives", { start: 0 }, shape).tokens.push(...drafts.pragmas)
  }
  const indexes = new Map(drafts.units.map((draft, index) => [draft, index]))
  const moduleNames = new Set(drafts.imports.map((it) => it.local))
  /** Where each name that is not hoisted gets its value. */
  const initialisedAt = new Map<string, number>()
  for (const { shape, start } of drafts.units)
    for (const name of shape.kind === "statement" ? shape.declares : []) {
      moduleNames.add(name)
      if (shape.kind === "statement" && shape.binds !== "type" && !initialisedAt.has(name))
        initialisedAt.set(name, start)
    }
  for (const { shape, tokens } of drafts.units)
    if (shape.kind === "statement" && shape.binds === "function" && tokens[0]?.startsWith("function"))
      for (const name of shape.declares) initialisedAt.delete(name)

  const free = new Set<string>()
  const used = new Set(Object.values(facts.exports))

  const units = drafts.units.map((draft): Unit => {
    const { shape } = draft
    const isType = shape.kind === "statement" && shape.binds === "type"
    const factories = draft.hasJsx ? jsxFactories.filter((it) => moduleNames.has(it)) : []
    const named = [...draft.reads, ...factories].flatMap((path) =>
      /^(module\.)?exports\b/.test(path)
        ? Object.values(facts.exports)
        : path.replace(/^(window|globalThis|self)\./, "")
    )
    const reads = [...new Set(named)].filter((path) => {
      const name = rootOf(path)
      if (isBoundIn(draft, name, "parameters")) return false
      if (shape.kind === "statement" && shape.declares.includes(name)) return false
      if (moduleNames.has(name)) return isType || Boolean(used.add(name))
      if (isType || isPlatformName(name) || isBoundIn(draft, name, "locals")) return false
      return Boolean(free.add(name))
    })
    const base = {
      name: draft.name,
      hash: digest(draft.tokens.join("\0")),
      line: lineOf(draft.start),
      reads,
      messageKeys: [...draft.messageKeys],
      usesCache: draft.usesCache,
      readsTypes: draft.readsTypes
    }
    if (shape.kind === "statement") {
      // A name that is declared further down, or nowhere, throws when it is read.
      const mayThrow = (path: string) =>
        (initialisedAt.get(rootOf(path)) ?? 0) > draft.start || !moduleNames.has(rootOf(path))
      const isEnum = draft.tokens[0] === "TSEnumDeclaration"
      return {
        ...base,
        ...shape,
        hasEffect:
          shape.hasEffect ||
          (facts.format === "module" && draft.reads.has("require")) ||
          (!isType && !isEnum && reads.some(mayThrow))
      }
    }
    const outside = [...draft.writes].map(rootOf).filter((it) => !draft.parameters.has(it) && !draft.locals.has(it))
    return {
      ...base,
      ...shape,
      parent: (draft.parent && indexes.get(draft.parent)) ?? 0,
      writes: [...new Set(outside)]
    }
  })

  const isUnused = (local: string) => dropsUnusedImports && local !== "" && local !== starExport && !used.has(local)
  const imports = drafts.imports.map((it) =>
    it.kind === "static" && isUnused(it.local) ? { ...it, kind: "type" as const } : it
  )
  const format = facts.format === "script" && imports.some((it) => it.kind === "static") ? "commonjs" : facts.format
  return { ...facts, format, units, imports, free: [...free] }
}
