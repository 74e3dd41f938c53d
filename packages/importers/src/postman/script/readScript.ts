import { type Node, parseSync } from "oxc-parser"
import { isTooNested } from "../../code/language/isTooNested.ts"
import { arithmetic, comparisons } from "../../code/language/operatorTables.ts"
import { and, compare, not, on, TypeOf, truthOf } from "./conditions.ts"
import { invoke, member, Random } from "./library.ts"
import type { Output } from "./Output.ts"
import { Api, Condition, call, fixed, fn, isPlain, isScalar, join, Later, Lost, lose, partOf } from "./Value.ts"

export interface Script {
  readonly isTest: boolean
  readonly code: string
  /** The `file:line` of a line of the code. */
  readonly sourceAt: (line: number) => string
}

type Scopes = ReadonlyArray<Map<string, unknown>>
/** The statements that follow, to the end of the function. */
type Rest = () => ReadonlyArray<Node>
type Returned = { readonly value: unknown } | undefined

const limits = { operations: 200_000, depth: 150 }

const acting = /\b(pm\.(test|expect|sendRequest)|tests|throw)\b|\.to\.|\.set\w*\(/

/**
 * Follows a script's syntax tree, and adds the steps that do the same. It never runs the script. A statement that
 * steps cannot stand for becomes an `unconverted` step.
 */
export const readScript = (script: Script, globals: Readonly<Record<string, unknown>>, output: Output): void => {
  const { code } = script
  const stuck = (offset: number, reason: string) => {
    const source = script.sourceAt(code.slice(0, offset).split("\n").length)
    output.steps.push({ action: "unconverted", source, reason })
  }
  const sourceOf = (node: Node | null | undefined) => (node ? code.slice(node.start, node.end) : "")
  const bodies = new WeakMap<Api, string>()
  /** Whether code asserts, sets or sends something, itself or through a function that it names. */
  const acts = (source: string, scopes: Scopes): boolean => {
    const sources = new Set([source])
    for (const it of sources)
      for (const name of new Set(it.match(/[\w$]+/g))) {
        const value = scopes.find((scope) => scope.has(name))?.get(name)
        sources.add((value instanceof Api && bodies.get(value)) || "")
      }
    return [...sources].some((it) => acting.test(it))
  }
  let [operations, depth] = [0, 0]
  const nested = <A>(work: () => A): A => {
    if (++operations > limits.operations || depth > limits.depth) lose("The script is too long or deep to follow")
    depth++
    try {
      return work()
    } finally {
      depth--
    }
  }

  const bind = (pattern: Node, value: unknown, scopes: Scopes, isNew = true): void => {
    const part = (key: unknown) => (value instanceof Lost ? value : member(value, key))
    if (pattern.type === "Identifier")
      (isNew ? scopes[0] : (scopes.find((it) => it.has(pattern.name)) ?? scopes.at(-1)))?.set(pattern.name, value)
    else if (pattern.type === "ArrayPattern")
      for (const [at, it] of pattern.elements.entries()) it && bind(it, part(at), scopes, isNew)
    else if (pattern.type === "ObjectPattern")
      for (const it of pattern.properties)
        bind(it.type === "Property" ? it.value : it, it.type === "Property" && part(keyOf(it, scopes)), scopes, isNew)
    else if (pattern.type === "MemberExpression") {
      const [object, key] = [evaluate(pattern.object, scopes), keyOf(pattern, scopes)]
      if (object instanceof Api && object.name === "tests") call(object, key, value)
      else if (isPlain(object) && output.doubt === 0 && key !== "__proto__")
        object[fixed(key, "A property's name")] = value
      else lose("A property is changed")
    } else lose("A default or rest in a pattern has no counterpart in steps")
  }
  const keyOf = (node: { computed: boolean } & ({ key: Node } | { property: Node }), scopes: Scopes) => {
    const key = "key" in node ? node.key : node.property
    return !node.computed && key.type === "Identifier" ? key.name : evaluate(key, scopes)
  }
  const text = (...parts: Array<unknown>) => join(...parts.map((it) => (it instanceof Random ? it.asText(output) : it)))
  const binary = (operator: string, a: unknown, b: unknown): unknown => {
    const apply = arithmetic[operator] ?? comparisons[operator]
    if (operator === "in" && b instanceof Later) return on(partOf(b, a), { exists: true })
    const isText = (it: unknown) =>
      typeof it === "string" || (it instanceof Later && !/^\{\{[^{]*\}\}$/.test(it.template))
    if (operator === "+" && (isText(a) || isText(b))) return text(a, b)
    // JavaScript's own coercions are the ones wanted, whatever the types say.
    if (apply && isScalar(a) && isScalar(b)) return apply(a as number, b as number)
    return [a, b].find((it) => it instanceof Random && /[-+*]/.test(operator)) ?? compare(operator, a, b)
  }
  const logical = (operator: string, left: unknown, right: () => unknown) => {
    if (!(left instanceof Later || left instanceof Condition))
      return (operator === "??" ? left === undefined || left === null : !left === (operator === "||")) ? right() : left
    let other: unknown
    if (output.capture(() => (other = right())).length > 0) lose("One side of a condition acts")
    // `a || {}` only keeps a script from throwing.
    if (operator !== "&&" && isPlain(other) && Object.keys(other).length === 0) return left
    const isTruth = typeof other === "boolean" || other instanceof Later || other instanceof Condition
    if (operator === "??" || (operator === "||" && !isTruth))
      return lose("A fallback for a value from a response has no counterpart in steps")
    const [a, b] = [truthOf(left), truthOf(other)]
    return operator === "&&" ? and(a, b) : not(and(not(a), not(b)))
  }

  const evaluate = (node: Node, scopes: Scopes): unknown =>
    nested(() => {
      const of = (it: Node) => evaluate(it, scopes)
      switch (node.type) {
        case "Literal":
          return node.value
        case "Identifier": {
          const scope = scopes.find((it) => it.has(node.name)) ?? lose(`${node.name} has no counterpart in steps`)
          const value = scope.get(node.name)
          return value instanceof Lost ? lose(value.message) : value
        }
        case "TemplateLiteral":
          return text(
            ...node.quasis.flatMap((it, at) => [it.value.cooked, ...node.expressions.slice(at, at + 1).map(of)])
          )
        case "ArrayExpression":
          return node.elements.map((it) => it && of(it))
        case "ObjectExpression":
          return Object.fromEntries(
            node.properties.map((it) =>
              it.type === "Property" ? [fixed(keyOf(it, scopes), "A key"), of(it.value)] : lose("An object is spread")
            )
          )
        case "FunctionDeclaration":
        case "FunctionExpression":
        case "ArrowFunctionExpression": {
          const made = fn((...args) => {
            const inner = [new Map(), ...scopes]
            for (const [at, it] of node.params.entries()) bind(it, args[at], inner)
            return node.body?.type === "BlockStatement"
              ? run(node.body.body, inner)?.value
              : node.body && evaluate(node.body, inner)
          })
          bodies.set(made, sourceOf(node))
          return made
        }
        case "ChainExpression":
          return of(node.expression)
        case "AwaitExpression":
          return of(node.argument)
        case "MemberExpression":
          return member(of(node.object), keyOf(node, scopes))
        case "NewExpression":
        case "CallExpression": {
          const { callee } = node
          if (callee.type !== "MemberExpression") return call(of(callee), ...node.arguments.map(of))
          const object = of(callee.object)
          if (object instanceof Api && object.name === "console") return undefined
          return invoke(output, object, keyOf(callee, scopes), node.arguments.map(of))
        }
        case "UnaryExpression": {
          const value = of(node.argument)
          if (node.operator === "!") return not(truthOf(value))
          if (node.operator === "typeof") return value instanceof Later ? new TypeOf(value) : typeof value
          return binary(/[-+]/.test(node.operator) ? "*" : node.operator, value, node.operator === "-" ? -1 : 1)
        }
        case "BinaryExpression":
          return binary(node.operator, of(node.left), of(node.right))
        case "LogicalExpression":
          return logical(node.operator, of(node.left), () => of(node.right))
        case "ConditionalExpression": {
          const truth = truthOf(of(node.test))
          return typeof truth === "boolean"
            ? of(truth ? node.consequent : node.alternate)
            : lose("A value depends on a response")
        }
        case "UpdateExpression": {
          const before = of(node.argument)
          const after = binary("-", before, node.operator === "++" ? -1 : 1)
          bind(node.argument, after, scopes, false)
          return node.prefix ? after : before
        }
        case "AssignmentExpression": {
          const value =
            node.operator === "=" ? of(node.right) : binary(node.operator.slice(0, -1), of(node.left), of(node.right))
          bind(node.left, value, scopes, false)
          return value
        }
        default:
          return lose(`${node.type} has no counterpart in steps`)
      }
    })

  /** Both sides of a condition that varies. What either assigns is not known afterwards. */
  const branch = ({ checks }: Condition, sides: ReadonlyArray<ReadonlyArray<Node>>, scopes: Scopes) => {
    const changed: Array<() => void> = []
    const [steps = [], otherwise = []] = sides.map((nodes) => {
      const copies = scopes.map((it) => new Map(it))
      output.doubt++
      const made = output.capture(() => output.checkingJson(() => run(nodes, scopes)))
      output.doubt--
      for (const [at, scope] of scopes.entries())
        for (const [name, value] of scope) {
          if (Object.is(copies[at]?.get(name), value)) continue
          scope.set(name, copies[at]?.get(name))
          changed.push(() => scope.set(name, new Lost(`${name} depends on a condition`)))
        }
      return made
    })
    for (const forget of changed) forget()
    const step = {
      action: "if",
      condition: { variable: checks },
      steps,
      else: otherwise.length > 0 ? otherwise : undefined
    } as const
    if (steps.length + otherwise.length > 0) output.steps.push(step)
  }

  const execute = (node: Node, scopes: Scopes, rest: Rest): Returned => {
    const of = (it: Node) => evaluate(it, scopes)
    const pass = (body: Node, inner: Scopes) => run([body], inner) && lose("A loop is left early")
    if (node.type === "ExpressionStatement") of(node.expression)
    else if (node.type === "VariableDeclaration")
      for (const { id, init } of node.declarations) {
        let value: unknown
        try {
          value = init ? of(init) : undefined
        } catch (error) {
          // A value that cannot be followed is a loss only if something reads it.
          if (!(error instanceof Lost) || acts(sourceOf(init), scopes)) throw error
          value = error
        }
        bind(id, value, scopes)
      }
    else if (node.type === "ReturnStatement") return { value: node.argument && of(node.argument) }
    else if (node.type === "BlockStatement") {
      const isVar = (it: Node) => it.type === "VariableDeclaration" && it.kind === "var"
      return run(node.body, node.body.some(isVar) ? scopes : [new Map(), ...scopes], rest)
    } else if (node.type === "IfStatement") {
      const truth = truthOf(of(node.test))
      const sides = [[node.consequent], node.alternate ? [node.alternate] : []]
      if (typeof truth === "boolean") return run(sides[truth ? 0 : 1] ?? [], scopes, rest)
      const leaves = /\breturn\b/.test(sourceOf(node))
      branch(truth, leaves ? sides.map((it) => [...it, ...rest()]) : sides, scopes)
      if (leaves) return { value: new Lost("A result depends on a condition") }
    } else if (node.type === "ForOfStatement" && node.left.type === "VariableDeclaration") {
      const pattern = node.left.declarations[0]?.id
      const each = fn((item) => {
        const inner = [new Map(), ...scopes]
        if (pattern) bind(pattern, item, inner)
        pass(node.body, inner)
      })
      invoke(output, of(node.right), "forEach", [each])
    } else if (node.type === "ForStatement" && node.init && node.test && node.update) {
      execute(node.init, scopes, rest)
      for (; fixed(of(node.test), "The end of a loop") === "true"; of(node.update)) pass(node.body, scopes)
    } else if (node.type === "ThrowStatement") {
      output.assert(false)
      return { value: undefined }
    } else if (node.type === "TryStatement") {
      const asserts = /\b(expect|tests|to)\b/.test(sourceOf(node.block))
      if (node.finalizer || asserts || acts(sourceOf(node.handler), scopes) || /\bdone\b/.test(sourceOf(node.handler)))
        lose("Steps cannot catch an error")
      output.guards++
      try {
        return execute(node.block, scopes, rest)
      } finally {
        output.guards--
      }
    } else if (!/^(FunctionDeclaration|EmptyStatement)$/.test(node.type)) of(node)
    return undefined
  }

  const run = (nodes: ReadonlyArray<Node>, scopes: Scopes, after: Rest = () => []): Returned => {
    for (const it of nodes) if (it.type === "FunctionDeclaration" && it.id) bind(it.id, evaluate(it, scopes), scopes)
    for (const [at, node] of nodes.entries())
      try {
        const returned = nested(() => execute(node, scopes, () => [...nodes.slice(at + 1), ...after()]))
        if (returned) return returned
      } catch (error) {
        if (!(error instanceof Lost) || (depth > 0 && operations > limits.operations)) throw error
        stuck(node.start, error.message)
      }
    return undefined
  }

  const parsed = isTooNested(code)
    ? undefined
    : parseSync("script.js", code, { sourceType: "commonjs", preserveParens: false })
  if (!parsed) stuck(0, "The script is nested too deeply")
  else if (parsed.errors[0]) stuck(parsed.errors[0].labels[0]?.start ?? 0, "The script has a syntax error")
  else output.checkingJson(() => run(parsed.program.body, [new Map(Object.entries(globals))]))
}
