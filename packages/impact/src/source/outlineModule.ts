import { type ModuleExportName, type Node, type ParserOptions, parseSync } from "oxc-parser"
import { digest } from "../digest.ts"
import { type Draft, Drafts } from "./Draft.ts"
import { finishOutline } from "./finishOutline.ts"
import { bindsOf, loadBehaviour } from "./loadBehaviour.ts"
import {
  componentName,
  defaultExport,
  directiveName,
  type ModuleOutline,
  type Span,
  starExport
} from "./ModuleOutline.ts"
import { type Component, noteTemplate, splitComponent, unclosedTags } from "./splitComponent.ts"
import { boundNames, dottedName, isErased, isTypeDeclaration, leadingName } from "./syntax.ts"
import { createWalker } from "./walkUnit.ts"

const pragma = /@jsx\w*\s+\S+|webpack[A-Z]\w+:.*|@vite-ignore/
/** Macros that a build plugin lifts out of a component. */
const buildMacro = /^define(PageMeta|Page|RouteRules)$/

/** Compilers move constants and the declarations of props out of the code that runs for each instance. */
const isHoisted = (node: Node | null): boolean => {
  if (node?.type === "VariableDeclaration") return node.declarations.every((it) => isHoisted(it.init))
  if (node?.type === "ExpressionStatement") return isHoisted(node.expression)
  if (node?.type === "ExportNamedDeclaration" || !node) return true
  return /Literal$/.test(node.type) || /^(define[A-Z]\w+|withDefaults|\$props)$/.test(leadingName(node) ?? "")
}

const exportName = (name: ModuleExportName) => (name.type === "Literal" ? name.value : name.name)

const spanFinder = (text: string) => {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|[\n\u2028\u2029]/g), (it) => it.index + it[0].length)]
  const position = (offset: number): [number, number] => {
    let [low, high] = [0, starts.length - 1]
    while (low < high) {
      const middle = (low + high + 1) >> 1
      if ((starts[middle] ?? 0) <= offset) low = middle
      else high = middle - 1
    }
    return [low, offset - (starts[low] ?? 0)]
  }
  return (start: number, end: number): Span => [...position(start), ...position(end)]
}

export const parse = (path: string, text: string, component: Component | undefined) => {
  const options: ParserOptions = component
    ? { lang: component.lang, sourceType: "module" }
    : { lang: /\.[cm]?jsx?$/.test(path) ? "jsx" : undefined, sourceType: "unambiguous", showSemanticErrors: true }
  const result = parseSync(path, component?.script ?? text, { ...options, preserveParens: false })
  const error = result.errors.find(({ severity }) => severity === "Error")
  if (error) throw new SyntaxError(`line ${text.slice(0, error.labels[0]?.start).split("\n").length}`)
  return result
}

/** Outlines a JavaScript, TypeScript, Vue or Svelte file. Throws when it cannot be parsed. */
export const outlineModule = (path: string, text: string): ModuleOutline => {
  const component = /\.(vue|svelte)$/.test(path) ? splitComponent(path, text) : undefined
  const { program, comments } = parse(path, text, component)
  const spanOf = spanFinder(text)
  const drafts = new Drafts()
  const visit = createWalker(drafts, spanOf)
  const exports: Record<string, string> = {}
  let format: ModuleOutline["format"] = component ? "module" : "script"

  const addStatement = (node: Node, declares: Array<string>) => {
    const isType = isTypeDeclaration(node)
    if (isErased(node) && !isType) return
    const behaviour = { ...loadBehaviour(node), binds: isType ? ("type" as const) : bindsOf(node) }
    const subject =
      node.type === "ExpressionStatement" ? (node.directive ? directiveName : leadingName(node.expression)) : undefined
    const name = `${isType ? "type " : ""}${declares.join(", ") || subject || "top-level code"}`
    const unit = drafts.add(name, node, { kind: "statement", declares, ...behaviour })
    visit(node, { unit, name: declares[0] ?? "", keepsTypes: isType ? "macro" : undefined })
  }

  /** Returns the names that it declares. */
  const addDeclaration = (node: Node): Array<string> => {
    if (node.type === "VariableDeclaration") {
      if (node.declare) return []
      return node.declarations.flatMap((declarator) => {
        const [names, index] = [boundNames(declarator.id), drafts.units.length]
        addStatement(declarator, names)
        drafts.units[index]?.tokens.push(node.kind)
        return names
      })
    }
    const assigned =
      node.type === "ExpressionStatement" && node.expression.type === "AssignmentExpression" && node.expression
    const target = assigned && /^(?:module\.)?exports(?:\.([\w$]+))?$/.exec(dottedName(assigned.left) ?? "")
    if (assigned && target) {
      const local = target[1] ? `exports:${target[1]}` : defaultExport
      exports[target[1] ?? "*"] = local
      format = "commonjs"
      addStatement(assigned.right, [local])
      return []
    }
    const names = "id" in node && node.id?.type === "Identifier" ? [node.id.name] : []
    addStatement(node, names)
    return names
  }

  const addModuleItem = (node: Node) => {
    switch (node.type) {
      case "ImportDeclaration": {
        const specifier = node.source.value
        if (node.specifiers.length === 0 && node.importKind !== "type")
          drafts.imports.push({ specifier, kind: "static", local: "", imported: "*" })
        for (const it of node.specifiers) {
          const isType = node.importKind === "type" || (it.type === "ImportSpecifier" && it.importKind === "type")
          const imported =
            it.type === "ImportSpecifier"
              ? exportName(it.imported)
              : it.type === "ImportDefaultSpecifier"
                ? "default"
                : "*"
          drafts.imports.push({ specifier, kind: isType ? "type" : "static", local: it.local.name, imported })
        }
        break
      }
      case "ExportAllDeclaration": {
        const local = node.exported ? `export:${exportName(node.exported)}` : starExport
        if (node.exported) exports[exportName(node.exported)] = local
        const kind = node.exportKind === "type" ? "type" : "static"
        drafts.imports.push({ specifier: node.source.value, kind, local, imported: "*" })
        break
      }
      case "ExportNamedDeclaration":
        for (const name of node.declaration ? addDeclaration(node.declaration) : []) exports[name] = name
        for (const it of node.specifiers) {
          const [name, imported] = [exportName(it.exported), exportName(it.local)]
          const local = node.source ? `export:${name}` : imported
          const kind = node.exportKind === "type" || it.exportKind === "type" ? "type" : "static"
          exports[name] = local
          if (node.source) drafts.imports.push({ specifier: node.source.value, kind, local, imported })
        }
        break
      case "ExportDefaultDeclaration": {
        const name = ("id" in node.declaration && node.declaration.id?.name) || defaultExport
        addStatement(node.declaration, [name])
        exports.default = name
        break
      }
      case "TSImportEqualsDeclaration":
        if (node.moduleReference.type !== "TSExternalModuleReference") addDeclaration(node)
        else {
          const specifier = node.moduleReference.expression.value
          drafts.imports.push({ specifier, kind: "static", local: node.id.name, imported: "*" })
        }
        break
      case "TSExportAssignment":
        addStatement(node.expression, [defaultExport])
        exports["*"] = defaultExport
        break
      default:
        addDeclaration(node)
        return
    }
    format = "module"
  }

  const addComponent = (parts: Component): Draft => {
    const holder = drafts.add(
      "the component",
      { start: 0 },
      { kind: "statement", declares: [defaultExport], hasEffect: false, dereferences: [], binds: "function" }
    )
    const unit = drafts.add(
      componentName,
      { start: parts.instance?.[0] ?? parts.templateRange[0] },
      {
        kind: "function",
        span: spanOf(0, text.length + 1),
        body: spanOf(...parts.templateRange),
        component: program.body.some((node) => isInstanceCode(node) && !isHoisted(node)) ? "scripted" : "bare"
      },
      holder
    )
    exports.default = defaultExport
    unit.reads.add(defaultExport)
    noteTemplate(drafts, unit, parts)
    for (const source of parts.sources) unit.reads.add(drafts.bind("static", source))
    if (parts.custom) drafts.pragmas.push(digest(parts.custom))
    return unit
  }

  const isInstanceCode = (node: Node) => {
    const [start, end] = component?.instance ?? [0, 0]
    const inner = node.type === "ExportNamedDeclaration" ? (node.declaration ?? node) : node
    const callee = node.type === "ExpressionStatement" ? leadingName(node.expression) : undefined
    const isLifted = node.type === "ImportDeclaration" || isErased(inner) || buildMacro.test(callee ?? "")
    return node.start >= start && node.start < end && !isLifted
  }

  const instance = component && addComponent(component)
  for (const node of program.body)
    if (instance && isInstanceCode(node)) visit(node, { unit: instance, name: "" })
    else addModuleItem(node)
  // Svelte reads the store `count` as `$count`.
  for (const { reads } of path.endsWith(".svelte") ? drafts.units : [])
    for (const read of reads) reads.add(read.replace(/^\$(?=\w)/, ""))
  drafts.pragmas.push(...comments.flatMap(({ value }) => pragma.exec(value)?.[0] ?? []))

  return finishOutline(drafts, {
    exports,
    format,
    side: (["client", "server"] as const).find((side) =>
      program.body.some((node) => "directive" in node && node.directive === `use ${side}`)
    ),
    unclosed: component && unclosedTags(component),
    dropsUnusedImports: /^tsx?$/.test(component?.lang ?? "") || /\.[cm]?tsx?$/.test(path),
    lineOf: (offset) => spanOf(offset, offset)[0] + 1
  })
}
