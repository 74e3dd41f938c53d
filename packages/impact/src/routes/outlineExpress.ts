import type { CallExpression, Node } from "oxc-parser"
import { digest } from "../digest.ts"
import { childrenOf, descendants, keyOf, parseScript, textOf } from "../source/scriptTree.ts"
import { isFunction, unwrap } from "../source/syntax.ts"
import { emptyOutline, type Reference, type RouteOutline, unknownPrefix } from "./RouteOutline.ts"
import { scriptBindings } from "./scriptBindings.ts"

const verbs = /^(get|post|put|patch|delete|head|options|all)$/

const hashOf = (root: Node, holes: ReadonlySet<unknown>): string =>
  digest(
    JSON.stringify(root, function (this: { type?: string }, key, value) {
      if (key === "start" || key === "end" || (key === "raw" && this.type === "Literal")) return undefined
      if (typeof value === "bigint") return String(value)
      return value !== root && holes.has(value) ? 0 : value
    })
  )

const pathsOf = (node: Node): string[] =>
  node.type === "ArrayExpression"
    ? node.elements.flatMap((element) => (element ? pathsOf(element) : []))
    : [textOf(node, () => unknownPrefix)]

export const outlineExpress = (path: string, text: string): RouteOutline => {
  const program = parseScript(path, text)
  const nodes = descendants(program)
  const outline = emptyOutline("javascript")
  const { referenceOf, localsOf, isWrapper, settled, functions } = scriptBindings(program, nodes, outline)
  const holes = new Set<Node>()

  for (const node of nodes) {
    if (node.type !== "VariableDeclarator" || node.id.type !== "Identifier" || !node.init) continue
    const init = unwrap(node.init)
    const maker = init.type === "CallExpression" || init.type === "NewExpression" ? referenceOf(init.callee) : undefined
    if (maker !== "express" && maker !== "express/Router" && maker !== "express-promise-router") continue
    outline.routers.push({ name: node.id.name, kind: maker === "express" ? "app" : "router", prefix: "" })
    settled.add(node.id)
  }
  const routers = new Set(outline.routers.map(({ name }) => `#${name}`))

  /** What a call such as `router.route("/a").get(f).post` is made on. */
  const receiverOf = (callee: Node): { router: Reference; path?: Node } | undefined => {
    if (callee.type !== "MemberExpression") return undefined
    const { object } = callee
    if (object.type === "CallExpression") {
      const outer = receiverOf(object.callee)
      return outer && keyOf(object.callee) === "route" ? { ...outer, path: object.arguments[0] } : outer
    }
    const router = referenceOf(object)
    const isRouter =
      router && (routers.has(router) || (object.type === "Identifier" && /^(app|\w*router)$/i.test(object.name)))
    return isRouter ? { router } : undefined
  }

  const addMounts = (call: CallExpression, parent: Reference): void => {
    const [first, ...others] = call.arguments
    // A first argument that is no literal may be a prefix or middleware.
    const prefixes = first && others.length > 0 ? pathsOf(first) : [""]
    for (const argument of call.arguments) {
      const child = referenceOf(argument)
      if (!child) continue
      settled.add(argument)
      for (const prefix of prefixes) outline.mounts.push({ parent, child, prefix })
    }
  }

  const addRoutes = (call: CallExpression, router: Reference, verb: string, routePath: Node | undefined): void => {
    const last = call.arguments.slice(routePath ? 0 : 1).at(-1)
    const written = routePath ?? call.arguments[0]
    if (!last || !written) return
    const target = last.type === "CallExpression" && isWrapper(last) ? (last.arguments[0] ?? last) : unwrap(last)
    const own = `${outline.routes.length}`
    if (isFunction(target)) functions.set(target, own)
    const named = referenceOf(target)
    if (named) settled.add(target)
    const patterns = pathsOf(written)
    // A string that Express may reject stops the whole server, so only a plain one counts as a mere route string.
    if (written.type === "Literal" && /^(\/(:[a-z_]\w*|[\p{L}\p{N}_.~-]*))+$/iu.test(patterns[0] ?? ""))
      holes.add(written)
    for (const whole of patterns) {
      const pattern = whole.startsWith(`${unknownPrefix}/`) ? `/*${whole.slice(1)}` : whole
      outline.routes.push({
        router,
        method: verb === "all" ? "*" : verb.toUpperCase(),
        pattern: pattern.includes(unknownPrefix) ? undefined : pattern.replace(/^\/?/, "/"),
        handler: named ?? `#${own}`
      })
    }
  }

  for (const node of nodes) {
    if (node.type !== "CallExpression") continue
    const receiver = receiverOf(node.callee)
    const verb = keyOf(node.callee) ?? ""
    if (receiver && verb === "use") addMounts(node, receiver.router)
    else if (receiver && verbs.test(verb)) addRoutes(node, receiver.router, verb, receiver.path)
  }

  const addUses = (node: Node, owner: string | undefined): void => {
    if (settled.has(node)) return
    // Through `this`, a method can call any other of its object.
    const reference =
      node.type === "ThisExpression" && owner?.includes("/") ? `#${owner.split("/")[0]}` : referenceOf(node)
    if (reference) outline.uses.push(reference, ...localsOf(reference))
    else if (node.type === "Property" && !node.computed) addUses(node.value, owner)
    else if (node.type === "MemberExpression" && !node.computed) addUses(node.object, owner)
    else for (const child of childrenOf(node)) addUses(child, functions.get(node) ?? owner)
  }
  addUses(program, undefined)

  const bodies = [...functions].flatMap(([node, name]) =>
    "params" in node && "body" in node && node.body ? { name, body: node.body } : []
  )
  // Routes that a function registers belong to the rest, or the lists of two outlines would not line up.
  const inline = bodies.filter(({ name }) => /^\d/.test(name))
  const leaves = bodies.filter(
    ({ body }) => !inline.some((other) => other.body.start > body.start && other.body.end <= body.end)
  )
  for (const { body } of leaves) holes.add(body)
  outline.bodies = leaves.map(({ name, body }) => ({ name, hash: hashOf(body, new Set()) }))
  return { ...outline, rest: digest(hashOf(program, holes) + outline.routes.length) }
}
