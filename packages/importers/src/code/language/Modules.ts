import { dirname } from "node:path"
import { pathToFileURL } from "node:url"
import { boundNames } from "@vera/impact/source"
import type { ModuleExportName, Node } from "oxc-parser"
import { Halt, type Run } from "../Run.ts"
import { fromPlain } from "../value/residual.ts"
import { Getter, Host, Obj, record, Unknown, Unsupported, type Value } from "../value/Value.ts"
import { evaluate } from "./expressions.ts"
import { cellOf, fixedText, member } from "./members.ts"
import { Scope } from "./Scope.ts"
import type { SourceFile, SourceFiles } from "./SourceFiles.ts"
import { execute, hoist } from "./statements.ts"

const nameOf = (node: ModuleExportName) => (node.type === "Identifier" ? node.name : node.value)

/** Follows `import` and `require` through the suite's own files, each of which is evaluated once for a spec. */
export class Modules {
  private readonly loaded = new Map<string, Obj>()
  private readonly namespaces = new WeakSet<Obj>()

  /** @param packages Gives what a package stands for, or nothing for one that is not known. */
  constructor(
    private readonly run: Run,
    private readonly files: SourceFiles,
    private readonly globals: Obj,
    private readonly packages: (name: string) => Value
  ) {}

  /** What a file exports. Throws for one that cannot be read. */
  load(path: string): Value {
    const { run } = this
    const known = this.loaded.get(path)
    if (known) return member(run, known, "exports")
    const module = record({ exports: new Obj() })
    if (path.endsWith(".json")) module.define("exports", fromPlain(this.files.json(path)))
    const file = path.endsWith(".json") ? undefined : this.files.parse(path)
    this.loaded.set(path, module)
    const { isDeclaring, place, frame } = run
    Object.assign(run, { isDeclaring: true, frame: undefined })
    try {
      if (file) this.evaluate(file, module)
    } finally {
      Object.assign(run, { isDeclaring, place, frame })
    }
    return member(run, module, "exports")
  }

  defaultOf(exports: Value): Value {
    const isWrapped = exports instanceof Obj && (this.namespaces.has(exports) || cellOf(exports, "default"))
    return isWrapped ? member(this.run, exports, "default") : exports
  }

  private require(from: string, specifier: string): Value {
    const known = this.packages(specifier.replace(/^node:/, ""))
    if (known !== undefined) return known
    const path = this.files.resolve(from, specifier)
    if (!path)
      return new Unknown(
        specifier.startsWith(".") ? `"${specifier}" was not found` : `The package "${specifier}" is not followed`
      )
    try {
      return /\.([cm]?[jt]sx?|json)$/.test(path) ? this.load(path) : new Unknown(`"${specifier}" is not a script`)
    } catch (error) {
      if (error instanceof Unsupported) return new Unknown(error.reason)
      throw error
    }
  }

  private evaluate(file: SourceFile, module: Obj): void {
    const { run } = this
    const require = (specifier: string) => this.require(file.path, specifier)
    const exports = new Obj()
    module.define("exports", exports)
    const outer = new Scope(file, undefined)
      .declare("%global", this.globals)
      .declare(
        "%meta",
        record({ url: pathToFileURL(file.path).href, dirname: dirname(file.path), filename: file.path })
      )
      .declare("require", new Host("require", { call: ([name]) => require(fixedText(run, name, "A module's name")) }))
      .declare("module", module)
      .declare("exports", exports)
      .declare("__dirname", dirname(file.path))
      .declare("__filename", file.path)
    const scope = outer.child(true)
    const { body } = file.program
    const declarationOf = (node: Node) =>
      (node.type.startsWith("Export") && "declaration" in node && node.declaration) || node
    hoist(scope, body.map(declarationOf))
    const local = (name: string) =>
      new Getter(() => evaluate(run, scope, { type: "Identifier", name, start: 0, end: 0 }))
    const from = (source: Value, name: string) =>
      new Getter(() => (name === "default" ? this.defaultOf(source) : member(run, source, name)))

    for (const node of body) {
      if (node.type.startsWith("Export")) this.namespaces.add(exports)
      if (node.type !== "ExportNamedDeclaration" || node.source) continue
      const { declaration } = node
      const patterns =
        declaration?.type === "VariableDeclaration" ? declaration.declarations : declaration ? [declaration] : []
      for (const name of patterns.flatMap(({ id }) => boundNames(id))) exports.define(name, local(name))
      for (const it of node.specifiers) exports.define(nameOf(it.exported), local(nameOf(it.local)))
    }
    for (const node of body) {
      run.place = { file, node }
      if (node.type === "ImportDeclaration" && node.importKind !== "type") {
        const source = require(node.source.value)
        if (node.specifiers.length === 0 && source instanceof Unknown && node.source.value.startsWith("."))
          run.onStray?.(source.reason)
        for (const it of node.specifiers) {
          const name = it.type === "ImportSpecifier" ? nameOf(it.imported) : "default"
          scope.declare(it.local.name, it.type === "ImportNamespaceSpecifier" ? source : from(source, name))
        }
      } else if (node.type === "ExportNamedDeclaration" && node.source && node.exportKind !== "type") {
        const source = require(node.source.value)
        for (const it of node.specifiers) exports.define(nameOf(it.exported), from(source, nameOf(it.local)))
      } else if (node.type === "ExportAllDeclaration" && node.exportKind !== "type") {
        const source = require(node.source.value)
        if (node.exported) exports.define(nameOf(node.exported), source)
        else if (source instanceof Obj)
          for (const name of source.cells.keys())
            if (name !== "default" && !exports.cells.has(name)) exports.define(name, from(source, name))
      }
    }
    try {
      for (const node of body) {
        const inner = declarationOf(node)
        if (node.type === "ExportDefaultDeclaration" || node.type === "TSExportAssignment") {
          const value = evaluate(run, scope, node.type === "TSExportAssignment" ? node.expression : inner)
          if (inner.type === "ClassDeclaration" && inner.id) scope.declare(inner.id.name, value)
          if (node.type === "TSExportAssignment") module.define("exports", value)
          else exports.define("default", value)
        } else if (!/^(Import|Export|TSModule)/.test(inner.type)) execute(run, scope, inner)
      }
    } catch (error) {
      if (!(error instanceof Halt)) throw error
      run.onStray?.("The file throws when it is loaded with no environment variables")
    }
  }
}
