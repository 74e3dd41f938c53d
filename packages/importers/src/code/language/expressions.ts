import { unwrap } from "@vera/impact/source"
import type { CallExpression, Node, ObjectExpression } from "oxc-parser"
import { caughtError } from "../library/errors.ts"
import type { Run } from "../Run.ts"
import { pathIn } from "../value/Condition.ts"
import { absent, codeOf, concat, isData, js, orEmpty } from "../value/residual.ts"
import { Closure, Dynamic, Getter, Host, Obj, Unknown, Unsupported, unsupported, type Value } from "../value/Value.ts"
import { assignTo, awaited, call, construct, invoke, keyOf } from "./calls.ts"
import { defineMember, evaluateClass, named } from "./classes.ts"
import { attempt, choose, isPresent, returning } from "./control.ts"
import { fieldsOf, fixedText, itemsOf, member, setMember } from "./members.ts"
import { binary, logical, unary } from "./operators.ts"
import type { Scope } from "./Scope.ts"

/** Turns what cannot be converted into a loss, and goes on. */
export const guarded = (run: Run, work: () => Value): Value => {
  try {
    return work()
  } catch (error) {
    if (error instanceof Unsupported) return run.lose(error.reason)
    throw error
  }
}

const spread = (run: Run, scope: Scope, nodes: ReadonlyArray<Node | null>): Array<Value> =>
  nodes.flatMap((node) => {
    const items =
      node?.type === "SpreadElement"
        ? itemsOf(run, evaluate(run, scope, node.argument))
        : [node ? evaluate(run, scope, node) : undefined]
    run.spend(items.length)
    return items
  })

const evaluateList = (run: Run, scope: Scope, nodes: ReadonlyArray<Node | null>): Value => {
  const parts = nodes.map((node) => {
    const isSpread = node?.type === "SpreadElement"
    return { isSpread, value: node ? evaluate(run, scope, isSpread ? node.argument : node) : undefined }
  })
  const [only] = parts
  if (parts.length === 1 && only?.isSpread && only.value instanceof Host && only.value.does.target) return only.value
  if (parts.some(({ isSpread, value }) => isSpread && value instanceof Dynamic)) {
    const code = parts.map(({ isSpread, value }) => (isSpread ? "..." : "") + codeOf(value)).join(", ")
    return new Dynamic(`[${code}]`, { type: "array" })
  }
  const items = parts.flatMap(({ isSpread, value }) => (isSpread ? itemsOf(run, value) : [value]))
  run.spend(items.length)
  return items
}

const evaluateObject = (run: Run, scope: Scope, { properties }: ObjectExpression): Value => {
  let object = new Obj()
  const layers: Array<Value> = []
  for (const property of properties) {
    if (property.type === "Property") {
      const key = fixedText(run, concat(keyOf(run, scope, property)), "A property's name")
      defineMember(run, object, key, property.kind, named(evaluate(run, scope, property.value), key))
      continue
    }
    const value = evaluate(run, scope, property.argument)
    if (value instanceof Dynamic) {
      layers.push(object, value)
      object = new Obj()
    } else if (value instanceof Unknown) return value
    else for (const [key, it] of fieldsOf(run, value)) object.define(key, it)
  }
  if (layers.length === 0) return object
  return isData(object) ? new Dynamic(js`Object.assign(...${[...layers, object]})`) : codeOf(object)
}

/** `Promise.all([waitFor(), click()])` starts its waits first and ends them last. */
const evaluateTogether = (run: Run, scope: Scope, nodes: ReadonlyArray<Node | null>): Array<Value> => {
  const results: Array<Value> = []
  const parts = nodes.map((node) => run.capture(() => results.push(...spread(run, scope, [node]))))
  const isWait = (steps: Run["steps"]) => steps.every(({ action }) => action === "expect" || action === "wait")
  run.steps.push(...parts.filter((it) => !isWait(it)).flat(), ...parts.filter(isWait).flat())
  return results.map((it) => awaited(run, it))
}

const unlessMissing = (run: Run, isOptional: boolean, value: Value, work: () => Value) => {
  if (!isOptional || value instanceof Unknown) return work()
  return choose(run, value instanceof Dynamic && value.facts.env ? true : isPresent(run, value), work, () => undefined)
}

/** Whether a member or call comes after a `?.` of its own chain. */
const followsOptional = (node: Node): boolean =>
  (node.type === "MemberExpression" && (node.optional || followsOptional(node.object))) ||
  (node.type === "CallExpression" && (node.optional || followsOptional(node.callee))) ||
  (node.type === "TSNonNullExpression" && followsOptional(node.expression))

const evaluateCall = (run: Run, scope: Scope, node: CallExpression): Value => {
  const callee = unwrap(node.callee)
  const withArguments = (work: (args: Array<Value>) => Value, at: Node = node) => {
    const args = spread(run, scope, node.arguments)
    run.place = { file: scope.file, node: at }
    return work(args)
  }
  if (callee.type !== "MemberExpression") {
    const value = callee.type === "Super" ? scope.find("%superCall")?.value : evaluate(run, scope, callee)
    return unlessMissing(run, node.optional, value, () => withArguments((args) => call(run, value, args)))
  }
  const { object: receiver, property } = callee
  const name = !callee.computed && property.type === "Identifier" ? property.name : undefined
  const [first] = node.arguments
  if (name === "catch" && first) {
    const work = () => returning(awaited(run, evaluate(run, scope, receiver)))
    return attempt(run, work, () => returning(call(run, evaluate(run, scope, first), [caughtError()])))?.value
  }
  if (
    name === "all" &&
    receiver.type === "Identifier" &&
    receiver.name === "Promise" &&
    first?.type === "ArrayExpression"
  )
    return evaluateTogether(run, scope, first.elements)
  if (receiver.type === "Super") {
    const self = scope.find("this")?.value
    const method = member(run, scope.find("%super")?.value, keyOf(run, scope, callee), self)
    return withArguments((args) => call(run, method, args, self))
  }
  const object = evaluate(run, scope, receiver)
  return unlessMissing(run, followsOptional(callee), object, () => {
    const key = keyOf(run, scope, callee)
    if (node.optional && object instanceof Obj && member(run, object, key) === undefined) return undefined
    return withArguments((args) => invoke(run, object, key, args), property)
  })
}

export const readName = (run: Run, scope: Scope, name: string): Value => {
  const cell = scope.find(name) ?? scope.find("%global")
  if (!cell) return undefined
  if (!scope.find(name)) return member(run, cell.value, name)
  return run.current(cell.value instanceof Getter ? cell.value.read(undefined) : cell.value)
}

const evaluateNode = (run: Run, scope: Scope, node: Node): Value => {
  const valueAt = (inner: Node) => evaluate(run, scope, inner)
  switch (node.type) {
    case "Literal":
      if ("regex" in node) return new RegExp(node.regex.pattern, node.regex.flags)
      return typeof node.value === "bigint" ? Number(node.value) : node.value
    case "TemplateLiteral": {
      const values = node.expressions.map(valueAt)
      const parts = node.quasis.flatMap(({ value, tail }, at) => (tail ? [value.cooked] : [value.cooked, values[at]]))
      return values.find((it) => it instanceof Unknown) ?? concat(...parts)
    }
    case "TaggedTemplateExpression": {
      const tag = valueAt(node.tag)
      const { quasis, expressions } = node.quasi
      const isRaw = tag instanceof Host && tag.name === "String.raw"
      return call(run, tag, [
        quasis.map(({ value }) => (isRaw ? value.raw : value.cooked)),
        ...expressions.map(valueAt)
      ])
    }
    case "Identifier":
      return node.name === "undefined" ? undefined : readName(run, scope, node.name)
    case "ThisExpression":
      return scope.find("this")?.value
    case "MetaProperty":
      return scope.find("%meta")?.value
    case "ImportExpression":
      return call(run, scope.find("require")?.value, [valueAt(node.source)])
    case "ArrayExpression":
      return evaluateList(run, scope, node.elements)
    case "ObjectExpression":
      return evaluateObject(run, scope, node)
    case "FunctionExpression":
    case "FunctionDeclaration":
    case "ArrowFunctionExpression":
      return new Closure(node, scope, node.id?.name)
    case "ClassExpression":
    case "ClassDeclaration":
      return evaluateClass(run, scope, node)
    case "AwaitExpression":
      return awaited(run, valueAt(node.argument))
    case "SequenceExpression":
      return node.expressions.map(valueAt).at(-1)
    case "ConditionalExpression":
      return choose(
        run,
        valueAt(node.test),
        () => valueAt(node.consequent),
        () => valueAt(node.alternate)
      )
    case "LogicalExpression":
      return logical(run, node.operator, valueAt(node.left), () => valueAt(node.right))
    case "BinaryExpression":
      return binary(run, node.operator, valueAt(node.left), valueAt(node.right))
    case "UnaryExpression": {
      if (node.operator !== "delete") return unary(run, node.operator, valueAt(node.argument))
      const target = unwrap(node.argument)
      if (target.type !== "MemberExpression") return true
      const object = valueAt(target.object)
      setMember(run, object, keyOf(run, scope, target), object instanceof Obj ? absent : undefined)
      return true
    }
    case "UpdateExpression": {
      const before = valueAt(node.argument)
      const after = binary(run, "-", before, node.operator === "++" ? -1 : 1)
      assignTo(run, scope, unwrap(node.argument), after)
      return node.prefix ? after : before
    }
    case "AssignmentExpression": {
      const operator = node.operator.slice(0, -1)
      const value = !operator
        ? valueAt(node.right)
        : /^(\|\||&&|\?\?)$/.test(operator)
          ? logical(run, operator, valueAt(node.left), () => valueAt(node.right))
          : binary(run, operator, valueAt(node.left), valueAt(node.right))
      assignTo(run, scope, unwrap(node.left), value)
      return value
    }
    case "MemberExpression": {
      if (node.object.type === "Super")
        return member(run, scope.find("%super")?.value, keyOf(run, scope, node), scope.find("this")?.value)
      const object = valueAt(node.object)
      if (followsOptional(node) && object instanceof Dynamic && pathIn(object) && !object.facts.remote)
        return member(run, orEmpty(object, "??"), keyOf(run, scope, node))
      return unlessMissing(run, followsOptional(node), object, () => member(run, object, keyOf(run, scope, node)))
    }
    case "CallExpression":
      return evaluateCall(run, scope, node)
    case "NewExpression":
      return construct(run, valueAt(node.callee), spread(run, scope, node.arguments))
    default:
      return unsupported(`${node.type} has no counterpart in steps`)
  }
}

export const evaluate = (run: Run, scope: Scope, wrapped: Node): Value => {
  run.spend()
  const node = unwrap(wrapped)
  try {
    const value = evaluateNode(run, scope, node)
    // From now on, a branch that changes the list must undo the change.
    if (Array.isArray(value) || value instanceof Dynamic) run.journal.slotOf(value)
    return value
  } catch (error) {
    if (!(error instanceof Unsupported)) throw error
    const isCall =
      node.type === "CallExpression" || node.type === "NewExpression" || node.type === "TaggedTemplateExpression"
    if (!isCall) run.place = { file: scope.file, node }
    // Reading or combining values loses nothing until a step needs the result.
    const isHarmless = /^(Template|Binary|Object|Array)/.test(node.type)
    return isHarmless ? new Unknown(error.reason) : run.lose(error.reason)
  }
}
