import { closure } from "@vera/core/plain"
import type { Node, Program } from "oxc-parser"
import { constantFinder, propertyOf } from "../constantFinder.ts"
import { descendants, keyOf, parseScript } from "../scriptTree.ts"
import { dottedName, keyName, stringValue } from "../syntax.ts"

export interface Files {
  /** Undefined for a file that is missing or is not UTF-8. */
  readonly read: (file: string) => string | undefined
  /** Every script. */
  readonly list: () => ReadonlyArray<string>
  /** The repository file that an import names. */
  readonly resolve: (from: string, specifier: string) => string | undefined
}

export interface Script {
  readonly file: string
  readonly text: string
  readonly program: Program
  readonly nodes: ReadonlyArray<Node>
  readonly constantOf: (node: Node) => Node
}

/** An expression, and the file that it stands in. */
export interface Written {
  readonly script: Script
  readonly node: Node
}

const maxImports = 8

/** Parses files once, and follows constants from one to another. */
export class Scripts {
  private readonly parsed = new Map<string, Script | undefined>()

  constructor(private readonly files: Files) {}

  /** Undefined for a file that cannot be read or parsed. */
  get(file: string): Script | undefined {
    if (!this.parsed.has(file)) this.parsed.set(file, this.parse(file))
    return this.parsed.get(file)
  }

  /** Where the value of an expression is written out, as far as constants lead. */
  follow({ script, node: given }: Written, imports = 0): Written {
    const node = script.constantOf(given)
    const here = { script, node }
    if (imports > maxImports) return here
    if (node.type === "ImportSpecifier" || node.type === "ImportDefaultSpecifier") {
      const name = node.type === "ImportSpecifier" ? keyName(node.imported, false) : "default"
      return this.exported(this.importedBy(here), name, imports) ?? here
    }
    if (node.type !== "MemberExpression") return here
    const owner = this.follow({ script, node: node.object }, imports + 1)
    if (owner.node.type === "ImportNamespaceSpecifier")
      return this.exported(this.importedBy(owner), keyOf(node), imports) ?? here
    const member = keyOf(node) === undefined ? undefined : propertyOf(owner.node, keyOf(node))
    return member ? this.follow({ script: owner.script, node: member }, imports + 1) : here
  }

  mentioning(word: string): Array<Script> {
    return this.files.list().flatMap((file) => (this.files.read(file)?.includes(word) && this.get(file)) || [])
  }

  /** Whether a file is the other, or imports it, directly or not. */
  loads(file: string, other: string): boolean {
    const specifierOf = (node: Node) =>
      "source" in node
        ? stringValue(node.source)
        : node.type === "CallExpression" && dottedName(node.callee) === "require"
          ? stringValue(node.arguments[0])
          : undefined
    const importsOf = (from: string) =>
      (this.get(from)?.nodes ?? [])
        .flatMap((node) => specifierOf(node) ?? [])
        .flatMap((it) => this.files.resolve(from, it) ?? [])
    return closure([file], importsOf).has(other)
  }

  private parse(file: string): Script | undefined {
    const text = this.files.read(file)
    if (text === undefined) return undefined
    try {
      const program = parseScript(file, text)
      const nodes = descendants(program)
      return { file, text, program, nodes, constantOf: constantFinder(nodes) }
    } catch {
      return undefined
    }
  }

  private load({ file }: Script, specifier: string) {
    const target = this.files.resolve(file, specifier)
    return target === undefined ? undefined : this.get(target)
  }

  private importedBy({ script, node }: Written) {
    const statement = script.program.body.find((it) => it.start <= node.start && node.end <= it.end)
    return statement?.type === "ImportDeclaration" ? this.load(script, statement.source.value) : undefined
  }

  private exported(script: Script | undefined, name: string | undefined, imports: number): Written | undefined {
    if (!script || name === undefined || imports > maxImports) return undefined
    const follow = (node: Node) => this.follow({ script, node }, imports + 1)
    const from = (specifier: string, as: string | undefined) =>
      this.exported(this.load(script, specifier), as, imports + 1)
    for (const statement of script.program.body) {
      if (statement.type === "ExportDefaultDeclaration" && name === "default") return follow(statement.declaration)
      if (statement.type !== "ExportNamedDeclaration") continue
      const { declaration, specifiers, source } = statement
      const local = specifiers.find((it) => keyName(it.exported, false) === name)?.local
      if (local) return source ? from(source.value, keyName(local, false)) : follow(local)
      const declared = declaration?.type === "VariableDeclaration" ? declaration.declarations : [declaration]
      for (const it of declared)
        if (it && "id" in it && it.id?.type === "Identifier" && it.id.name === name) return follow(it.id)
    }
    return script.program.body
      .map((it) => (it.type === "ExportAllDeclaration" && !it.exported ? from(it.source.value, name) : undefined))
      .find(Boolean)
  }
}
