/** Marks the part of a prefix that the source does not spell out. */
export const unknownPrefix = "\0"

/**
 * A name with its members, joined by slashes: `#router` is local to the file, and `./views/home` or
 * `shop/views/home` is imported. Nothing in it depends on where the file is.
 */
export type Reference = string

export interface RouteOutline {
  language: "python" | "javascript"
  /** A hash of everything but `bodies` and the patterns of `routes`. */
  rest: string
  /** The functions that could be handlers, in source order. */
  bodies: Array<{ name: string; hash: string }>
  /** `pattern` is missing where it cannot be read. */
  routes: Array<{ router: Reference; method: string; pattern?: string; handler: Reference }>
  /** An app serves requests unmounted, and so may a Django URL list. */
  routers: Array<{ name: string; kind: "app" | "router" | "urls"; prefix: string }>
  /** With `replacesPrefix`, the router's own prefix does not apply. */
  mounts: Array<{ parent: Reference; child: Reference; prefix: string; replacesPrefix?: boolean }>
  /** Every other mention of a local or imported name. */
  uses: Reference[]
  /** Imports that other files may import in turn. */
  reexports: Reference[]
  /** Pairs of an exported and a local name; "" is the module itself. */
  exports: Array<[exported: string, local: string]>
}

export const emptyOutline = (language: RouteOutline["language"]): RouteOutline => ({
  language,
  rest: "",
  bodies: [],
  routes: [],
  routers: [],
  mounts: [],
  uses: [],
  reexports: [],
  exports: []
})
