import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs"
import { basename, dirname, isAbsolute, join } from "node:path"
import { repositoryPath } from "@vera/catalog"
import { resolverOptions } from "@vera/impact/source"
import { type Node, type Program, parseSync } from "oxc-parser"
import { ResolverFactory } from "oxc-resolver"
import { lineFinder } from "../../source/lineFinder.ts"
import { unsupported } from "../value/Value.ts"

const byteLimit = 5 * 1024 * 1024
const keptFiles = 400
const nestingLimit = 500

/** Ask before parsing: the parser recurses natively, and cannot be stopped once it runs out of stack. */
const isTooNested = (code: string): boolean => {
  let depth = 0
  for (const [bracket] of code.replace(/(["'])(?:\\.|(?!\1)[^\\\n]){0,2000}\1/g, "").matchAll(/[([{}\])]/g)) {
    depth = Math.max(0, depth + ("([{".includes(bracket) ? 1 : -1))
    if (depth > nestingLimit) return true
  }
  return false
}

export class SourceFile {
  private readonly lineAt: (offset: number) => number
  readonly program: Program

  /**
   * @param name Relative to the root.
   * @param placeOf The `file:line` of a line, for code that stands inside another file.
   */
  constructor(
    readonly path: string,
    readonly name: string,
    readonly text: string,
    private readonly placeOf = (line: number) => `${name}:${line}`
  ) {
    this.lineAt = lineFinder(text)
    if (isTooNested(text)) unsupported(`${name} is nested more than ${nestingLimit} deep`)
    const lang = /\.[cm]?js$/.test(path) ? "jsx" : undefined
    const sourceType = /\.c[jt]s$/.test(path) ? "commonjs" : "unambiguous"
    const { program, errors } = parseSync(path, text, { lang, sourceType, preserveParens: false })
    const [error] = errors
    if (error) unsupported(`${this.sourceOf(error.labels[0] ?? { start: 0 })} has a syntax error, or is cut short`)
    this.program = program
  }

  /** `file:line` */
  sourceOf({ start }: Pick<Node, "start">): string {
    return this.placeOf(this.lineAt(start))
  }
}

/** Finds, reads and parses the suite's files, and none outside its root. */
export class SourceFiles {
  readonly root: string
  private readonly parsed = new Map<string, SourceFile>()
  private readonly named = new Map<string, string | undefined>()
  private readonly plain = new ResolverFactory(resolverOptions)
  private readonly typed = new ResolverFactory({ ...resolverOptions, tsconfig: "auto" })

  constructor(root: string) {
    this.root = realpathSync(root)
  }

  nameOf(path: string): string {
    return repositoryPath(this.root, path)
  }

  /** The real path of a file that exists within the root. */
  locate(path: string): string | undefined {
    try {
      const real = realpathSync(path)
      const name = this.nameOf(real)
      return name.startsWith("../") || isAbsolute(name) || !statSync(real).isFile() ? undefined : real
    } catch {
      return undefined
    }
  }

  /** The file so named, and with the shortest name, in the folder of a file or in the nearest above it. */
  nearest(from: string, name: RegExp): string | undefined {
    for (let folder = dirname(from); ; folder = dirname(folder)) {
      const key = `${folder} ${name}`
      if (!this.named.has(key)) {
        const names = readdirSync(folder).filter((it) => name.test(it))
        const [first] = names.sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
        this.named.set(key, first && this.locate(join(folder, first)))
      }
      const found = this.named.get(key)
      if (found || folder === this.root || folder === dirname(folder)) return found
    }
  }

  /** The suite's own file for an import, or nothing for a package. */
  resolve(from: string, specifier: string): string | undefined {
    const path = this.typed.resolveFileSync(from, specifier).path ?? this.plain.resolveFileSync(from, specifier).path
    return path && !this.nameOf(path).includes("node_modules/") ? this.locate(path) : undefined
  }

  bytes(path: string): Buffer {
    const real = this.locate(path) ?? unsupported(`${basename(path)} is not a file of this repository`)
    if (
      /^\.env|\.(pem|key|p12|pfx)$|(^|\/)\.(git|auth|npmrc)(\/|$)/.test(basename(real)) ||
      /(^|\/)\.(git|auth)\//.test(this.nameOf(real))
    )
      unsupported(`${this.nameOf(real)} may hold credentials, so it is not read`)
    if (statSync(real).size > byteLimit) unsupported(`${this.nameOf(real)} is larger than 5 MB`)
    return readFileSync(real)
  }

  text(path: string): string {
    const bytes = this.bytes(path)
    try {
      return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n")
    } catch {
      return unsupported(`${this.nameOf(path)} is not UTF-8 text. Save it as UTF-8`)
    }
  }

  json(path: string): unknown {
    const text = this.text(path)
    try {
      return JSON.parse(text)
    } catch {
      return unsupported(`${this.nameOf(path)} is not valid JSON`)
    }
  }

  /** The files used most lately stay parsed, so memory does not grow with the number of specs. */
  parse(path: string): SourceFile {
    const file = this.parsed.get(path) ?? new SourceFile(path, this.nameOf(path), this.text(path))
    this.parsed.delete(path)
    this.parsed.set(path, file)
    if (this.parsed.size > keptFiles) this.parsed.delete(this.parsed.keys().next().value ?? "")
    return file
  }
}
