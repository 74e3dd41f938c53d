import { readFileSync, statSync } from "node:fs"
import { join, posix } from "node:path"
import { unescape as decode } from "node:querystring"
import { append } from "@vera/core/plain"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"

/** What a source map's source turns out to be. */
export type Origin =
  | { readonly kind: "own"; readonly paths: ReadonlyArray<string> }
  | { readonly kind: "package"; readonly name: string }
  /** A git-ignored file that a workspace package was built into. */
  | { readonly kind: "built"; readonly path: string }
  | { readonly kind: "unknown" }

const normalized = (text: string) =>
  text
    .replace(/^\uFEFF/, "")
    .replaceAll("\r\n", "\n")
    .trimEnd()

export const isSameText = (a: string | undefined, b: string | undefined): boolean =>
  a !== undefined && b !== undefined && normalized(a) === normalized(b)

/** The path in a source's name, without the bundler's scheme, layer, loaders and query. */
export const sourcePath = (name: string): string => {
  const path = name
    .replaceAll("\\", "/")
    .replace(/^.*!/, "")
    .replace(/\?.*$/s, "")
    .replace(/^[\w-]+:\/\/(@[^/]+\/)?[^/]*/, "")
    .replace(/^\/(\([\w-]+\)(?=\/\.)|\[project\]|@fs)/, "")
  return posix.normalize(path).replace(/^\/(?=[a-z]:)/i, "")
}

const decodeName = Schema.decodeUnknownOption(Schema.parseJson(Schema.Struct({ name: Schema.String })))

export const packageNameIn = (manifest = ""): string | undefined =>
  Option.getOrUndefined(decodeName(normalized(manifest)))?.name

const sharedSuffix = (a: ReadonlyArray<string>, b: ReadonlyArray<string>) => {
  let length = 0
  while (length < a.length && a.at(-1 - length) === b.at(-1 - length)) length++
  return length
}

/** Finds the repository's files by the names that bundlers give them. */
export class Repository {
  readonly root: string
  readonly files: ReadonlySet<string>
  private readonly byName = new Map<string, Array<string>>()
  private readonly texts = new Map<string, string | undefined>()
  private folders: Map<string, string> | undefined

  constructor(root: string, files: ReadonlySet<string>) {
    this.root = root
    this.files = files
    for (const path of files) append(this.byName, posix.basename(path), path)
  }

  read(path: string): string | undefined {
    if (!this.texts.has(path))
      this.texts.set(path, this.isFile(path) ? readFileSync(join(this.root, path), "utf8") : undefined)
    return this.texts.get(path)
  }

  private isFile(path: string) {
    try {
      return statSync(join(this.root, path)).isFile()
    } catch {
      return false
    }
  }

  /** The folder of each package in the repository, with the package's name. */
  private packages() {
    this.folders ??= new Map(
      (this.byName.get("package.json") ?? []).map((path) => [posix.dirname(path), packageNameIn(this.read(path)) ?? ""])
    )
    return this.folders
  }

  /** `text` is the source's content, where the map has it. */
  resolve(name: string, text: string | undefined): Origin {
    const path = sourcePath(name)
    const origin = this.resolvePath(path, text)
    return origin.kind === "unknown" && path.includes("%") ? this.resolvePath(sourcePath(decode(name)), text) : origin
  }

  private resolvePath(path: string, text: string | undefined): Origin {
    const [, name, inside] = /^(?:.*\/)?node_modules\/((?:@[^/]+\/)?[^/]+)\/(.*)$/.exec(path) ?? []
    if (name?.startsWith(".")) return { kind: "unknown" }
    if (name) {
      // A workspace package keeps this name when the bundler does not follow links.
      const copies = [...this.packages()].flatMap(([folder, it]) =>
        it === name ? posix.join(folder, inside ?? "") : []
      )
      return copies.map((copy) => this.exactly(copy)).find(Boolean) ?? { kind: "package", name }
    }
    const rootPrefix = `${this.root.replaceAll("\\", "/")}/`
    const exact = path.startsWith(rootPrefix) ? this.exactly(path.slice(rootPrefix.length)) : undefined
    const segments = path.split("/").filter((segment) => segment && segment !== "." && segment !== "..")
    return exact ?? this.bySuffix(segments, text)
  }

  private exactly(path: string): Origin | undefined {
    if (this.files.has(path)) return { kind: "own", paths: [path] }
    return this.isFile(path) ? { kind: "built", path } : undefined
  }

  private bySuffix(segments: ReadonlyArray<string>, text: string | undefined): Origin {
    const candidates = (this.byName.get(segments.at(-1) ?? "") ?? []).map((path) => {
      const parts = path.split("/")
      return { path, depth: parts.length, shared: sharedSuffix(segments, parts) }
    })
    const longest = (among: typeof candidates) => {
      const most = among.reduce((max, it) => Math.max(max, it.shared), 0)
      return among.filter((it) => it.shared === most)
    }
    const isEqual = ({ path }: { path: string }) => isSameText(this.read(path), text)
    const own = (among: typeof candidates): Origin => ({ kind: "own", paths: among.map((it) => it.path) })

    const whole = candidates.filter((it) => it.shared === segments.length)
    if (whole.length > 0) return own(whole.length > 1 && whole.some(isEqual) ? whole.filter(isEqual) : whole)
    const suffix = segments.join("/")
    const built = [...this.packages().keys()]
      .flatMap((folder) => [posix.join(folder, suffix), posix.join(folder, "..", suffix)])
      .find((path) => !path.startsWith("..") && this.isFile(path))
    if (built && segments.length > 1) return { kind: "built", path: built }
    // What remains was built elsewhere, such as in a container, or is served under a prefix.
    const equal = longest(candidates.filter(isEqual))
    if (equal.length > 0) return own(equal)
    const likely = longest(candidates.filter((it) => it.shared > 1 || (it.depth === 1 && text === undefined)))
    return likely.length > 0 ? own(likely) : { kind: "unknown" }
  }
}
