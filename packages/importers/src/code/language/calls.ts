import type { Node } from "oxc-parser"
import { invokeOnData } from "../library/dataMethods.ts"
import { Exhausted, limits, type Run } from "../Run.ts"
import {
  Choice,
  Closure,
  Dynamic,
  Host,
  isCallable,
  Obj,
  refuse,
  Unknown,
  unsupported,
  type Value
} from "../value/Value.ts"
import { choose, resultOf } from "./control.ts"
import { evaluate } from "./expressions.ts"
import { cellOf, itemsOf, member, onEither, setMember } from "./members.ts"
import { bind } from "./patterns.ts"
import type { Scope } from "./Scope.ts"
import { executeBlock } from "./statements.ts"

const isPromise = (value: Value): boolean =>
  value instanceof Choice
    ? isPromise(value.yes) || isPromise(value.no)
    : value instanceof Host && value.does.awaited !== undefined

export const awaited = (run: Run, value: Value): Value => {
  if (!isPromise(value)) return value
  if (value instanceof Host) return value.does.awaited?.()
  return value instanceof Choice
    ? choose(
        run,
        value.when,
        () => awaited(run, value.yes),
        () => awaited(run, value.no)
      )
    : value
}

/** @param prepare Is given the function's scope before its parameters are bound, and gives what to do after. */
export const callClosure = (
  run: Run,
  closure: Closure,
  args: Array<Value>,
  self: Value,
  prepare?: (scope: Scope) => (() => void) | undefined
): Value => {
  const { node, name } = closure
  if (node.generator) unsupported("Generators have no counterpart in steps")
  if (run.calls >= limits.calls) throw new Exhausted(`Calls are nested more than ${limits.calls} deep`)
  const scope = closure.scope.child(true)
  if (node.type !== "ArrowFunctionExpression") scope.declare("this", self).declare("arguments", args)
  if (node.type === "FunctionExpression" && node.id) scope.declare(node.id.name, closure)
  const { frame, place } = run
  run.calls++
  if (name) run.frame = { name, place: `${scope.file.name}:${node.start}`, parent: frame }
  try {
    const bound = prepare?.(scope)
    node.params.forEach((param: Node, index) => {
      const isRest = param.type === "RestElement"
      bind(run, scope, isRest ? param.argument : param, isRest ? args.slice(index) : args[index], scope)
    })
    bound?.()
    if (!node.body) return undefined
    const result =
      node.body.type === "BlockStatement"
        ? resultOf(run, executeBlock(run, scope, node.body.body))
        : evaluate(run, scope, node.body)
    const value = result instanceof Host && result.does.unfinished ? run.lose(result.does.unfinished) : result
    run.place = place
    return value
  } finally {
    run.calls--
    run.frame = frame
  }
}

export const call = (run: Run, callee: Value, args: Array<Value> = [], self?: Value): Value => {
  run.spend()
  if (callee instanceof Closure) return callClosure(run, callee, args, self)
  if (callee instanceof Host && callee.does.call) return callee.does.call(args, self)
  if (callee instanceof Choice) return onEither(run, callee, (it) => call(run, it, args, self))
  if (callee instanceof Unknown && callee.kind !== "plain" && !args.some(isCallable))
    // What it makes of something that may act, as `promisify` does, may act too.
    return (callee.kind === "inert" && args.find((it) => it instanceof Unknown && it.kind === "plain")) || callee
  return refuse(callee, "What is called")
}

export const construct = (run: Run, callee: Value, args: Array<Value>, self?: Obj): Value => {
  if (callee instanceof Host && callee.does.construct) return callee.does.construct(args, self)
  if (!(callee instanceof Closure))
    return callee instanceof Unknown ? call(run, callee, args) : refuse(callee, "A class")
  const prototype = member(run, callee, "prototype")
  const object = self ?? new Obj(prototype instanceof Obj ? prototype : undefined)
  const result = callClosure(run, callee, args, object)
  return result instanceof Obj ? result : object
}

/** Calls a method. A promise is evaluated where it is made, so `then` calls back at once. */
export const invoke = (run: Run, object: Value, key: Value, args: Array<Value>): Value => {
  if (object instanceof Choice) return onEither(run, object, (it) => invoke(run, it, key, args))
  const [first, second] = args
  const isOwn = (name: string) =>
    object instanceof Obj && (cellOf(object, name) !== undefined || (object instanceof Host && object.does.get?.(name)))
  if (key === "then" && !isOwn(key)) {
    if (second !== undefined) unsupported("A second callback of then has no counterpart in steps")
    return call(run, first, [awaited(run, object)])
  }
  if (key === "finally" && !isOwn(key)) {
    const value = awaited(run, object)
    call(run, first)
    return value
  }
  if (isCallable(object) && (key === "call" || key === "apply" || key === "bind") && !isOwn(key)) {
    if (key === "bind")
      return new Host("a function", { call: (more) => call(run, object, [...args.slice(1), ...more], first) })
    return call(run, object, key === "call" ? args.slice(1) : itemsOf(run, second ?? []), first)
  }
  if (object instanceof Unknown || object === undefined || object === null)
    return call(run, member(run, object, key), args)
  if (typeof key !== "string") return call(run, member(run, object, key), args, object)
  if (!(object instanceof Obj)) return invokeOnData(run, object, key, args)
  const method = member(run, object, key)
  if (method instanceof Unknown && object instanceof Host && object.does.list)
    return invokeOnData(run, object, key, args)
  if (method instanceof Dynamic && method.facts.remote) return invokeOnData(run, method, "call", [undefined, ...args])
  if (method !== undefined) return call(run, method, args, object)
  if (key === "hasOwnProperty") return cellOf(object, `${first}`) !== undefined
  return unsupported(`"${key}" is called on an object that has no such method`)
}

export const assignTo = (run: Run, scope: Scope, node: Node, value: Value): void => {
  if (node.type === "MemberExpression")
    setMember(run, evaluate(run, scope, node.object), keyOf(run, scope, node), value)
  else bind(run, scope, node, value)
}

/** The name of a member, property or method. */
export const keyOf = (
  run: Run,
  scope: Scope,
  node: { computed: boolean } & ({ key: Node } | { property: Node })
): Value => {
  const key = "key" in node ? node.key : node.property
  if (key.type === "PrivateIdentifier") return `#${key.name}`
  return !node.computed && key.type === "Identifier" ? key.name : evaluate(run, scope, key)
}
