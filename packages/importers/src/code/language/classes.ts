import { boundNames, isErased } from "@vera/impact/source"
import type { Class, MethodDefinition, ObjectProperty } from "oxc-parser"
import type { Run } from "../Run.ts"
import { Closure, fn, Getter, Host, Obj, Unknown, type Value } from "../value/Value.ts"
import { call, callClosure, construct, keyOf } from "./calls.ts"
import { evaluate } from "./expressions.ts"
import { fixedText, member, setMember } from "./members.ts"
import type { Scope } from "./Scope.ts"

/** Puts a method, getter, setter or value on an object. */
export const defineMember = (
  run: Run,
  object: Obj,
  key: string,
  kind: (MethodDefinition | ObjectProperty)["kind"],
  value: Value
) => {
  if (kind !== "get" && kind !== "set") return object.define(key, value)
  const other = object.cells.get(key)?.value
  const { read = () => undefined, write = undefined } = other instanceof Getter ? other : {}
  return object.define(
    key,
    kind === "get"
      ? new Getter((self) => call(run, value, [], self), write)
      : new Getter(read, (self, given) => call(run, value, [given], self))
  )
}

export const evaluateClass = (run: Run, outer: Scope, node: Class): Value => {
  const parent = node.superClass ? evaluate(run, outer, node.superClass) : undefined
  const inherited = parent === undefined ? undefined : member(run, parent, "prototype")
  const prototype = new Obj(inherited instanceof Obj || inherited instanceof Unknown ? inherited : undefined)
  const scope = outer.child().declare("%super", prototype.proto)
  const members = node.body.body.filter((it) => !isErased(it))
  let init: Closure | undefined

  const setFields = (self: Obj) => {
    const inner = scope.child().declare("this", self)
    for (const it of members)
      if (it.type === "PropertyDefinition" && !it.static && it.value) {
        const key = keyOf(run, inner, it)
        setMember(run, self, key, named(evaluate(run, inner, it.value), key))
      }
  }
  const type: Host = new Host(node.id?.name ?? "a class", {
    construct: (args, self = new Obj(prototype)) => {
      if (!init) {
        if (parent !== undefined) construct(run, parent, args, self)
        setFields(self)
        return self
      }
      const { params } = init.node
      const result = callClosure(run, init, args, self, (inner) => {
        const finish = () => {
          for (const name of params.flatMap((it) => (it.type === "TSParameterProperty" ? boundNames(it) : [])))
            setMember(run, self, name, inner.find(name)?.value)
          setFields(self)
        }
        if (parent === undefined) return finish
        inner.declare(
          "%superCall",
          fn((...given) => {
            construct(run, parent, given, self)
            finish()
          })
        )
        return undefined
      })
      return result instanceof Obj ? result : self
    },
    get: () => ({ value: undefined })
  })
  type.define("prototype", prototype).define("name", type.name)
  type.proto = parent instanceof Obj ? parent : undefined
  prototype.define("constructor", type)
  if (node.id) scope.declare(node.id.name, type)

  const statics = scope.child().declare("this", type).declare("%super", parent)
  for (const it of members) {
    if (it.type !== "MethodDefinition") continue
    const key = fixedText(run, keyOf(run, scope, it), "A method's name")
    if (it.kind === "constructor") init = new Closure(it.value, scope, undefined)
    else
      defineMember(
        run,
        it.static ? type : prototype,
        key,
        it.kind,
        new Closure(it.value, it.static ? statics : scope, key)
      )
  }
  for (const it of members)
    if (it.type === "PropertyDefinition" && it.static) {
      const key = keyOf(run, scope, it)
      setMember(run, type, key, it.value ? named(evaluate(run, statics, it.value), key) : undefined)
    }
  return type
}

/** A function takes the name of what it is first given to. Step groups are named after it. */
export const named = (value: Value, name: Value): Value => {
  if (value instanceof Closure && typeof name === "string") value.name ??= name
  return value
}
