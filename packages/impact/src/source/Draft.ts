import type { Node } from "oxc-parser"
import { digest } from "../digest.ts"
import type { FunctionUnit, Import, StatementUnit } from "./ModuleOutline.ts"

/** A unit while its code is being walked. */
export interface Draft {
  readonly name: string
  readonly start: number
  readonly parent: Draft | undefined
  readonly shape:
    | Pick<StatementUnit, "kind" | "declares" | "hasEffect" | "dereferences" | "binds">
    | Pick<FunctionUnit, "kind" | "span" | "body" | "isCallback" | "testTitle" | "component">
  readonly tokens: Array<string>
  readonly reads: Set<string>
  readonly writes: Set<string>
  readonly messageKeys: Set<string>
  /** These hide a module-level name throughout the function. */
  readonly parameters: Set<string>
  /** These may be declared in an inner block, and hide nothing outside it. */
  readonly locals: Set<string>
  usesCache: boolean
  readsTypes: boolean
  hasJsx: boolean
}

/** Collects the units and imports of one module. */
export class Drafts {
  readonly units: Array<Draft> = []
  readonly imports: Array<Import> = []
  /** Parts of the module that act when it is compiled, wherever they stand. */
  readonly pragmas: Array<string> = []
  private readonly taken = new Map<string, number>()
  private readonly bound = new Set<string>()

  add(name: string, { start }: Pick<Node, "start">, shape: Draft["shape"], parent?: Draft): Draft {
    const count = (this.taken.get(shape.kind + name) ?? 0) + 1
    this.taken.set(shape.kind + name, count)
    const draft: Draft = {
      name: count > 1 ? `${name} #${count}` : name,
      start,
      parent,
      shape,
      tokens: [],
      reads: new Set(),
      writes: new Set(),
      messageKeys: new Set(),
      parameters: new Set(),
      locals: new Set(),
      usesCache: false,
      readsTypes: false,
      hasJsx: false
    }
    this.units.push(draft)
    return draft
  }

  /** Gives a module that is loaded by an expression a local name, so that it is followed like any other import. */
  bind(kind: Import["kind"], specifier: string): string {
    const local = `@${digest(kind + specifier)}`
    if (!this.bound.has(local)) this.imports.push({ specifier, kind, local, imported: "*" })
    this.bound.add(local)
    return local
  }

  /** Notes what a string in `unit` may refer to: a translation, or a file. */
  noteString(unit: Draft, text: string, isTranslated: boolean): void {
    if (text.length > 200) return
    // i18next puts a namespace before a colon.
    if (isTranslated || keyLike.test(text))
      for (const key of [text, text.slice(text.indexOf(":") + 1)]) unit.messageKeys.add(digest(key.replace(/\.$/, "")))
    const file = fileName.exec(text)?.[1]
    if (file) unit.reads.add(this.bind("mention", file))
  }
}

const keyLike = /^[A-Za-z][\w:-]*\.[\w.-]*$/
const fileName =
  /(?:^|\/)([^/\s"'`?#]+\.(?:png|jpe?g|gif|webp|avif|svg|ico|woff2?|ttf|otf|mp[34]|webm|wav|pdf|wasm|html?|ejs|hbs|pug|njk|s?css|less|json|ya?ml|csv|xml|txt|mdx?|sql|graphql))(?:[?#]|$)/i
