import type { ArrowFunctionExpression, CallExpression, Function as FunctionNode, NewExpression, Node } from "oxc-parser"
import { digest } from "../digest.ts"
import type { Draft, Drafts } from "./Draft.ts"
import { loadedBy } from "./loadedBy.ts"
import { type Span, versionVariable } from "./ModuleOutline.ts"
import { boundNames, dottedName, isErased, isFunction, keyName, leadingName, stringValue, unwrap } from "./syntax.ts"

export interface Place {
  readonly unit: Draft
  /** What to call a function found here. */
  readonly name: string
  readonly isCallback?: boolean | undefined
  readonly testTitle?: string | undefined
  /** Where a method begins, which is before the function that is its value. */
  readonly start?: number | undefined
  /** Types count here, because a compiler turns them into code: Vue's macros, decorator metadata. */
  readonly keepsTypes?: "macro" | "metadata" | undefined
  readonly isInDecoratedClass?: boolean | undefined
}

const layoutKeys = new Set(["type", "start", "end", "raw", "shorthand", "closingElement", "selfClosing", "directive"])
const typeKeys = new Set([
  ...["typeAnnotation", "returnType", "typeParameters", "typeArguments", "superTypeArguments", "implements"],
  ...["accessibility", "readonly", "override", "definite", "abstract", "declare", "optional"]
])
const typedMacro = /^define(Props|Emits|Model)$/
const translator = /(^|\.)(\$?t[cme]?|\$?_+|\w*[tT]ranslat\w*|n?gettext|formatMessage|i18n)$/
const cacheCall = /cache|memo(?!ry)|^once$|remember|lazy|singleton|redis/i
const storingMethod = /\.(set|setItem|put|add|push|unshift)$/
const declaresTest = /^(test|it|setup|teardown|\w+Test)(\.(only|skip|fixme|fail))?$/
const namedByArgument = /^(test|it|describe)\b|\.(on|once|addEventListener)$/

/** JSX drops white space that holds a line break, and joins the lines of a text with a space. */
const jsxText = (text: string) =>
  text.replace(/^[ \t]*[\r\n][ \t\r\n]*|[ \t]*[\r\n][ \t\r\n]*$/g, "").replace(/[ \t]*[\r\n][ \t\r\n]*/g, " ")

const isNode = (value: object): value is Node => "type" in value

/** Walks code into the tokens, reads and writes of its unit, and starts a new unit at each function. */
export const createWalker = (drafts: Drafts, spanOf: (start: number, end: number) => Span) => {
  const visitFields = (node: Node, place: Place, skip?: string) => {
    const { tokens } = place.unit
    tokens.push(node.type)
    // Metadata holds a type's name and nothing that is in it.
    if (place.keepsTypes === "macro") place.unit.readsTypes = true
    for (const key in node) {
      if (layoutKeys.has(key) || key === skip) continue
      const isOptionalChain = key === "optional" && node.type.endsWith("Expression")
      if (typeKeys.has(key) && !place.keepsTypes && !isOptionalChain) continue
      const value: unknown = Reflect.get(node, key)
      if (Array.isArray(value)) {
        for (const item of value as Array<Node | null>)
          if (!item) tokens.push(",")
          else if (place.keepsTypes || !isErased(item)) visit(item, place)
        if (value.length > 0) tokens.push(key)
      } else if (typeof value === "object") {
        if (!value || !isNode(value)) continue
        tokens.push(key)
        visit(value, place)
      } else if (value) tokens.push(`${key}=${value}`)
    }
    tokens.push(")")
  }

  const visitFunction = (
    node: FunctionNode | ArrowFunctionExpression,
    { unit, name, isCallback, testTitle, keepsTypes, start }: Place
  ) => {
    if (!node.body) return
    // Express tells an error handler by its number of parameters, without calling it.
    unit.tokens.push(node.params.length > 3 ? "function/4" : "function", node.id?.name ?? "")
    if (node.id) unit.locals.add(node.id.name)
    const own = node.type === "FunctionDeclaration" ? (node.id?.name ?? name) : name || (node.id?.name ?? "anonymous")
    const isNested = unit.shape.kind === "function" && !unit.shape.component
    const inset = node.body.type === "BlockStatement" ? 1 : 0
    const draft = drafts.add(
      isNested ? `${unit.name} > ${own}` : own,
      node,
      {
        kind: "function",
        span: spanOf(start ?? node.start, node.end),
        body: spanOf(node.body.start + inset, node.body.end - inset),
        isCallback,
        testTitle
      },
      unit
    )
    for (const parameter of node.params.flatMap(boundNames)) draft.parameters.add(parameter)
    visitFields(node, { unit: draft, name: "", keepsTypes }, "id")
  }

  const visitCall = (node: CallExpression | NewExpression, place: Place) => {
    const { unit } = place
    const dotted = dottedName(node.callee)
    const callee = unwrap(node.callee)
    const label = dotted ?? (callee.type === "MemberExpression" ? keyName(callee.property, callee.computed) : "") ?? ""
    const [first] = node.arguments
    const argument = stringValue(first)
    if (cacheCall.test(label)) unit.usesCache = true
    if (storingMethod.test(dotted ?? "")) unit.writes.add(label)
    if (translator.test(label))
      drafts.noteString(
        unit,
        argument ?? (first?.type === "TemplateLiteral" ? first.quasis[0]?.value.raw : "") ?? "",
        true
      )
    // Names are stored, and any other string could be a secret.
    const isNaming = argument !== undefined && (/^\/[\w/:{}*.-]{0,60}$/.test(argument) || namedByArgument.test(label))
    const call = `${label}(${isNaming ? JSON.stringify(argument) : ""})`
    const owner = !place.isCallback && place.name ? `${place.name} ` : ""
    visitFields(node, {
      unit,
      name: owner + call,
      isCallback: true,
      testTitle: argument !== undefined && declaresTest.test(label) ? digest(argument) : undefined,
      keepsTypes: typedMacro.test(label) ? "macro" : place.keepsTypes
    })
  }

  const noteLoads = (node: Node, unit: Draft) => {
    for (const { kind, specifier } of loadedBy(node)) {
      const atLoad = unit.shape.kind === "statement" ? "static" : "lazy"
      unit.reads.add(drafts.bind(kind === "require" ? atLoad : kind, specifier))
    }
  }

  const visit = (wrapped: Node, place: Place): void => {
    const node = unwrap(wrapped)
    const { unit, keepsTypes } = place
    const named = (name: string): Place => ({ unit, name, keepsTypes })
    if (isFunction(node)) {
      visitFunction(node, place)
      return
    }
    switch (node.type) {
      case "Identifier":
      case "MemberExpression":
      case "JSXMemberExpression": {
        const path = dottedName(node)
        if (path === undefined) {
          const isPlain = node.type === "MemberExpression" && !node.computed
          if (isPlain) unit.tokens.push(keyName(node.property, false) ?? "")
          visitFields(node, place, isPlain ? "property" : undefined)
          return
        }
        unit.reads.add(path.endsWith(versionVariable) ? drafts.bind("mention", versionVariable) : path)
        if (path.endsWith(".hasOwnProperty")) unit.reads.add(path.slice(0, path.lastIndexOf(".")))
        unit.tokens.push(path)
        for (let link: Node = node; link.type === "MemberExpression"; link = unwrap(link.object))
          if (link.optional) unit.tokens.push(`?.${keyName(link.property, link.computed)}`)
        if (node.type === "Identifier" && keepsTypes) visitFields(node, place)
        return
      }
      case "JSXIdentifier":
        if (!/^[a-z]/.test(node.name)) unit.reads.add(node.name)
        break
      case "JSXElement":
      case "JSXFragment": {
        unit.hasJsx = true
        visitFields(node, place, "children")
        // Formatters split a text around `{" "}` and join it again.
        let text = ""
        for (const child of node.children.filter((it) => !isErased(it))) {
          const part =
            child.type === "JSXText"
              ? jsxText(child.value)
              : child.type === "JSXExpressionContainer" && stringValue(child.expression) === " "
                ? " "
                : undefined
          if (part === undefined) {
            unit.tokens.push(JSON.stringify(text))
            visit(child, place)
          }
          text = part === undefined ? "" : text + part
        }
        unit.tokens.push(JSON.stringify(text), "/")
        return
      }
      case "Literal":
        if (typeof node.value === "string") drafts.noteString(unit, node.value, false)
        // An invalid pattern stops its whole script from loading.
        if ("regex" in node && node.value === null) drafts.pragmas.push(node.regex.pattern)
        unit.tokens.push(`${typeof node.value}:${"regex" in node ? node.raw : node.value}`)
        return
      case "TemplateElement":
        drafts.noteString(unit, node.value.raw, false)
        unit.tokens.push(`\`${node.value.raw.replaceAll("\r\n", "\n")}`)
        return
      case "ExpressionStatement":
        if (node.directive?.startsWith("use cache")) unit.usesCache = true
        break
      case "Property":
      case "MethodDefinition":
      case "PropertyDefinition":
      case "AccessorProperty":
      case "TSPropertySignature": {
        const key = keyName(node.key, node.computed)
        const owner = place.name.replace(/\(.*$/, "()")
        unit.tokens.push(`${key}:`)
        const start = "value" in node && node.value?.type === "FunctionExpression" ? node.start : undefined
        const hasMetadata =
          place.isInDecoratedClass && (key === "constructor" || ("decorators" in node && node.decorators?.length))
        visitFields(
          node,
          {
            unit,
            name: `${owner && `${owner}.`}${key ?? "[]"}`,
            start,
            keepsTypes: hasMetadata ? "metadata" : keepsTypes
          },
          key === undefined ? undefined : "key"
        )
        return
      }
      case "JSXAttribute": {
        const name =
          node.name.type === "JSXIdentifier" ? node.name.name : `${node.name.namespace.name}:${node.name.name.name}`
        unit.tokens.push(name)
        visitFields(node, named(name), "name")
        return
      }
      case "VariableDeclarator":
      case "CatchClause": {
        const pattern = node.type === "CatchClause" ? node.param : node.id
        for (const name of boundNames(pattern)) unit.locals.add(name)
        visitFields(node, named(pattern?.type === "Identifier" ? pattern.name : ""))
        return
      }
      case "ClassDeclaration":
      case "ClassExpression": {
        if (node.id) unit.locals.add(node.id.name)
        const isDecorated = [node, ...node.body.body].some((it) => "decorators" in it && it.decorators?.length)
        visitFields(node, { unit, name: node.id?.name ?? place.name, keepsTypes, isInDecoratedClass: isDecorated })
        return
      }
      case "AssignmentExpression": {
        const target = leadingName(node.left) ?? ""
        // `context.rates ??= …` and `request.app.locals.rates = …` outlive the call, though they hang from a parameter.
        const isKept = /^(\?\?|\|\|)=$/.test(node.operator)
          ? target.includes(".")
          : /\.(app|server|locals)\./.test(target) && !/^res/.test(target)
        unit.writes.add(isKept ? "this" : target)
        visitFields(node, named(target))
        return
      }
      case "ImportExpression":
        noteLoads(node, unit)
        break
      case "CallExpression":
      case "NewExpression":
        noteLoads(node, unit)
        visitCall(node, place)
        return
    }
    visitFields(node, place)
  }

  return visit
}
