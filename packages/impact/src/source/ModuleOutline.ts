/** From a 0-based line and column to another, the end left out. */
export type Span = readonly [line: number, column: number, endLine: number, endColumn: number]

/**
 * A module cut into the pieces that can change on their own: its functions at any depth, and its top-level
 * statements. Footprints and diffs name code through the same outline, so their names always agree.
 */
export interface ModuleOutline {
  /** In source order, each after its parent. */
  readonly units: ReadonlyArray<Unit>
  /** In the order in which they load. */
  readonly imports: ReadonlyArray<Import>
  /** Exported name to local name. `*` is all of a CommonJS module. */
  readonly exports: Readonly<Record<string, string>>
  /** `script` has no imports or exports: what it declares, other scripts can read. */
  readonly format: "module" | "commonjs" | "script"
  /** What a `client` module renders on a server it renders again in the browser. A `server` one holds server actions. */
  readonly side?: "client" | "server" | undefined
  /** The tags of a component's template that are opened more or less often than they are closed. */
  readonly unclosed?: string | undefined
  /** Names that the module reads and does not declare. */
  readonly free: ReadonlyArray<string>
}

interface UnitBase {
  /** Unique in the module. */
  readonly name: string
  /** Of the unit's own code: without comments, formatting, types and the bodies of the functions in it. */
  readonly hash: string
  readonly line: number
  /** Module-level and free names that it reads, with the members that follow them: `limits.cart.max`. */
  readonly reads: ReadonlyArray<string>
  /** Digests of the strings in it that may be translation keys, or beginnings of them. */
  readonly messageKeys: ReadonlyArray<string>
  /** It calls something that keeps results: `memoize`, `cache.get`. */
  readonly usesCache: boolean
  /** The types that it names are among its reads: it is a type, or a compiler turns its types into code. */
  readonly readsTypes: boolean
}

export interface FunctionUnit extends UnitBase {
  readonly kind: "function"
  /** The index of the function or statement that holds it. */
  readonly parent: number
  readonly span: Span
  /** The span without the header and braces, which compilers may move to the code around the function. */
  readonly body: Span
  /** It is an argument of a call. */
  readonly isCallback?: boolean
  /** The digest of the title of the test whose body it is. */
  readonly testTitle?: string
  /** State outside the function that it stores into. */
  readonly writes: ReadonlyArray<string>
  /** The template and instance script of a Vue or Svelte file. A `bare` one may run without a trace in a source map. */
  readonly component?: "scripted" | "bare"
}

export interface StatementUnit extends UnitBase {
  readonly kind: "statement"
  readonly declares: ReadonlyArray<string>
  /** Running it may do more than bind its names, throwing included. */
  readonly hasEffect: boolean
  /** Names whose members it reads as the module loads; it throws if one is undefined. */
  readonly dereferences: ReadonlyArray<string>
  /** What it binds. `literal` and `function` cannot be undefined. */
  readonly binds: "function" | "literal" | "type" | "unknown"
}

export type Unit = FunctionUnit | StatementUnit

export interface Import {
  readonly specifier: string
  /**
   * `static` loads with the module; `lazy` when the code that reads `local` runs; `type` never. A `glob` is a lazy
   * import of every file that it matches. A `mention` is a string that ends in a file's name.
   */
  readonly kind: "static" | "lazy" | "type" | "glob" | "mention"
  /** Empty for an import that binds nothing. */
  readonly local: string
  /** `*` for the whole module. */
  readonly imported: string
}

/** The local name of `export * from`. */
export const starExport = "export *"

/** The local name of a default export, and of `module.exports`. */
export const defaultExport = "default"

/** The name of the function that stands for a Vue or Svelte file's template and instance script. */
export const componentName = "component"

/** The name of a statement such as `"use client"`, which means something to its own module alone. */
export const directiveName = "directive"

/** npm gives scripts the package's version in this variable. Reading it counts as a mention of it. */
export const versionVariable = "npm_package_version"

const platformNames = new Set([
  ...Object.getOwnPropertyNames(globalThis),
  ...["this", "import", "new", "arguments", "window", "document", "location", "localStorage", "self", "navigator"],
  ...["require", "module", "exports", "__dirname", "__filename"]
])

/** An outline keeps no reads of such a name, unless its module declares it. */
export const isPlatformName = (name: string): boolean => platformNames.has(name)

/** The classic JSX transform calls one of these, which the module must import. */
export const jsxFactories: ReadonlyArray<string> = ["React", "h"]

export const rootOf = (path: string): string => {
  const dot = path.indexOf(".")
  return dot < 0 ? path : path.slice(0, dot)
}

export const isType = (unit: Unit): boolean => unit.kind === "statement" && unit.binds === "type"
