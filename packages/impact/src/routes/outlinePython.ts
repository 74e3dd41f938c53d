import { pythonImports } from "./pythonImports.ts"
import { argumentsOf, hashOf, itemsOf, type PythonNode, parsePython, stringOf } from "./pythonTree.ts"
import { emptyOutline, type Reference, type RouteOutline, unknownPrefix } from "./RouteOutline.ts"

type Arguments = ReturnType<typeof argumentsOf>

const verbs = /^(get|post|put|patch|delete|head|options)$/
const routeDecorators = /^(get|post|put|patch|delete|head|options|route|api_route|websocket)$/
// Decorators that hand a function to something that calls it outside its route.
const hookDecorators =
  /before_|after_|teardown|handler|middleware|task|receiver|event|command|processor|template_|regist|schedul/

const prefixOf = (node: PythonNode | undefined, args: Arguments): string =>
  node ? (stringOf(node) ?? unknownPrefix) : args.hasSpread ? unknownPrefix : ""

const methodsOf = (name: string, args: Arguments): string[] => {
  if (verbs.test(name)) return [name.toUpperCase()]
  const list = args.get("methods")
  if (!list) return /^(api_)?route$/.test(name) && !args.hasSpread ? ["GET"] : ["*"]
  if (!/^(Array|Tuple|Set)Expression$/.test(list.type)) return ["*"]
  return itemsOf(list.children.slice(1, -1)).map(([item]) => stringOf(item)?.toUpperCase() ?? "*")
}

export const outlinePython = (text: string): RouteOutline => {
  const root = parsePython(text)
  const nodes = [root]
  for (const node of nodes) for (const child of node.children) nodes.push(child)
  const outline = emptyOutline("python")
  const imports = new Map<string, Reference>()
  const mentioned = new Set<Reference>()
  const settled = new Set<PythonNode>()
  const holes = new Set<PythonNode>()
  const functions = new Map<PythonNode, string>()
  const listed = new Set<PythonNode>()

  for (const node of nodes.filter(({ type }) => type === "ImportStatement")) {
    settled.add(node)
    for (const [name, reference] of pythonImports(node)) {
      const earlier = imports.get(name) ?? reference
      if (name === "*" || earlier !== reference) outline.uses.push(earlier, reference)
      imports.set(name, reference)
    }
  }

  const referenceOf = (node: PythonNode | undefined): Reference | undefined => {
    if (node?.type === "VariableName") return imports.get(node.text) ?? `#${node.text}`
    const [object, dot, property] = node?.type === "MemberExpression" ? node.children : []
    const outer = dot?.text === "." ? referenceOf(object) : undefined
    return outer && `${outer}/${property?.text}`
  }
  const settle = (node: PythonNode | undefined): Reference | undefined => {
    const reference = referenceOf(node)
    if (node && reference) {
      settled.add(node)
      mentioned.add(reference)
    }
    return reference
  }
  const split = (reference: Reference = "") => {
    const at = reference.lastIndexOf("/")
    return { owner: reference.slice(0, Math.max(0, at)), name: reference.slice(at + 1).replace("#", "") }
  }
  const callOf = (node: PythonNode | undefined) => {
    const [callee, list] = node?.type === "CallExpression" ? node.children : []
    return { ...split(referenceOf(callee)), callee, args: argumentsOf(list) }
  }
  const viewOf = (node: PythonNode | undefined): Reference | undefined => {
    const { name, callee } = callOf(node)
    return settle(name === "as_view" ? callee?.children[0] : node)
  }
  const addRoutes = (
    router: Reference,
    methods: string[],
    written: PythonNode | undefined,
    handler: Reference,
    pattern = stringOf(written)
  ) => {
    // A string that the framework may reject stops the whole server, so only a plain one counts as a mere route string.
    const isPlain = /^([\p{L}\p{N}_./~-]|\{\w+\}|<((int|path|uuid):)?\w+>)*$/u.test(stringOf(written) ?? "?")
    if (written && isPlain && (pattern?.startsWith("/") || /^#(urlpatterns)?$/.test(router))) holes.add(written)
    for (const method of methods) outline.routes.push({ router, method, pattern, handler })
  }

  const define = (statement: PythonNode, outer: string): void => {
    const node = statement.type === "DecoratedStatement" ? statement.children.at(-1) : statement
    const id = node?.children.find(({ type }) => type === "VariableName")
    const body = node?.children.at(-1)
    if (!node || !id || !body || !/^(Function|Class)Definition$/.test(node.type)) return
    const name = outer + id.text
    settled.add(id)
    if (!outer) outline.exports.push([name, name])
    if (node.type === "FunctionDefinition") functions.set(body, name)
    else for (const member of body.children) define(member, `${name}/`)
  }
  for (const statement of root.children) define(statement, "")

  const readAssignment = ({ children }: PythonNode): void => {
    const [target] = children
    const value = children.at(-1)
    if (target?.type !== "VariableName" || !value) return
    const { name, args } = callOf(value)
    const isUrls = target.text === "urlpatterns"
    if (!isUrls && !/^(FastAPI|Flask|APIRouter|Blueprint)$/.test(name)) return
    settled.add(target)
    if (isUrls) {
      const lists = [value]
      for (const list of lists) if (list.type === "BinaryExpression") lists.push(...list.children)
      for (const list of lists) if (list.type === "ArrayExpression") for (const item of list.children) listed.add(item)
      if (outline.routers.some(({ kind }) => kind === "urls")) return
    }
    const kind = isUrls ? "urls" : /^(FastAPI|Flask)$/.test(name) ? "app" : "router"
    const prefix = isUrls ? "" : prefixOf(args.get("prefix") ?? args.get("url_prefix"), args)
    outline.routers.push({ name: target.text, kind, prefix })
    outline.exports.push([target.text, target.text])
  }

  const readDecorated = ({ children }: PythonNode): void => {
    const definition = children.at(-1)
    const id = definition?.children.find(({ type }) => type === "VariableName")
    const body = definition?.children.at(-1)
    if (definition?.type !== "FunctionDefinition" || !id || !body) return
    for (const decorator of children.slice(0, -1)) {
      const [first, ...members] = decorator.children.filter(({ type }) => type === "VariableName")
      const { owner, name } = split([referenceOf(first), ...members.map((member) => member.text)].join("/"))
      const args = argumentsOf(decorator.children.find(({ type }) => type === "ArgList"))
      const written = args.get("path", 0) ?? args.get("rule")
      const isRoute = owner !== "" && routeDecorators.test(name) && /^(\/|$)/.test(stringOf(written) ?? "")
      // A handler inside an app factory is local to it.
      if (isRoute && !functions.has(body)) functions.set(body, id.text)
      if (isRoute) {
        settled.add(id).add(first ?? id)
        mentioned.add(owner)
        addRoutes(owner, methodsOf(name, args), written, `#${functions.get(body)}`)
      } else if (hookDecorators.test(name)) outline.uses.push(`#${functions.get(body) ?? id.text}`)
      if (first && members.length > 0) {
        settled.add(first)
        if (!isRoute) outline.uses.push(`${owner}/${name}`)
      }
    }
  }

  const readDjangoPath = (node: PythonNode, isRegExp: boolean, args: Arguments): void => {
    const router = listed.has(node) ? "#urlpatterns" : "#"
    const [written, view] = [args.get("route", 0), args.get("view", 1)]
    const raw = stringOf(written)
    const start = isRegExp ? raw?.replace(/^\^?/, (anchor) => (anchor ? "" : "*")) : raw
    const inner = callOf(view)
    if (inner.name === "include") {
      const argument = inner.args.get("arg", 0)
      const included = argument?.type === "TupleExpression" ? argument.children[1] : argument
      const module = stringOf(included)?.replaceAll(".", "/") ?? settle(included)
      const child = module?.startsWith("#") ? module : module?.replace(/(\/urlpatterns)?$/, "/urlpatterns")
      if (child) outline.mounts.push({ parent: router, child, prefix: start ?? unknownPrefix })
      return
    }
    const pattern = isRegExp ? start?.replace(/\$?$/, (anchor) => (anchor ? "" : "*")) : start
    addRoutes(router, ["*"], written, viewOf(view) ?? "#-", pattern)
  }

  const readCall = (node: PythonNode): void => {
    const { owner, name, args } = callOf(node)
    if (/^django\/(conf\/)?urls$/.test(owner) && /^(path|re_path|url)$/.test(name))
      readDjangoPath(node, name !== "path", args)
    else if (name === "include_router" || name === "register_blueprint") {
      const child = settle(args.get("router", 0) ?? args.get("blueprint"))
      const prefix = prefixOf(args.get("prefix") ?? args.get("url_prefix"), args)
      const replacesPrefix = name === "register_blueprint" && (args.hasSpread || !!args.get("url_prefix"))
      if (child) outline.mounts.push({ parent: owner || "#", child, prefix, replacesPrefix })
    } else if (owner && (name === "add_url_rule" || name === "add_api_route")) {
      const handler = viewOf(name === "add_url_rule" ? args.get("view_func", 2) : args.get("endpoint", 1))
      if (handler) addRoutes(owner, methodsOf(name, args), args.get("rule", 0) ?? args.get("path"), handler)
    }
  }

  for (const node of nodes) if (/^(Assign|Update)Statement$/.test(node.type)) readAssignment(node)
  for (const node of nodes) {
    if (node.type === "DecoratedStatement") readDecorated(node)
    else if (node.type === "CallExpression") readCall(node)
  }

  const addUses = (node: PythonNode, i: number, siblings: readonly PythonNode[], isList = false): void => {
    // The name of a keyword argument is no variable.
    if (settled.has(node) || (isList && siblings[i + 1]?.text === "=")) return
    const reference = referenceOf(node)
    if (reference) outline.uses.push(reference)
    else for (const [at, child] of node.children.entries()) addUses(child, at, node.children, node.type === "ArgList")
  }
  addUses(root, 0, [])
  // Django imports error views and middleware by their dotted names.
  for (const value of nodes.map(stringOf)) {
    if (value && /^\w+(\.\w+)+$/.test(value) && !value.endsWith("urls"))
      outline.reexports.push(value.replaceAll(".", "/"))
  }
  outline.reexports.push(...[...imports.values()].filter((reference) => !mentioned.has(reference)))

  const hasHandlers = (node: PythonNode): boolean =>
    node.children.some((child) => functions.has(child) || hasHandlers(child))
  const leaves = [...functions].filter(([body]) => !hasHandlers(body))
  for (const [body] of leaves) holes.add(body)
  outline.bodies = leaves.map(([body, name]) => ({ name, hash: hashOf(body, new Set()) }))
  return { ...outline, rest: `${hashOf(root, holes)}${outline.routes.length}` }
}
