import { pathOf } from "../../request/responsePath.ts"
import type { Run } from "../Run.ts"
import { pathIn } from "../value/Condition.ts"
import { Cell } from "../value/Journal.ts"
import { absent, codeOf, entriesOf, isData, js, plainOf } from "../value/residual.ts"
import {
  Choice,
  Closure,
  Dynamic,
  fn,
  Getter,
  Host,
  isPrimitive,
  Obj,
  type Remote,
  refuse,
  type Sequence,
  Unknown,
  unsupported,
  type Value
} from "../value/Value.ts"
import { invoke } from "./calls.ts"
import { choose } from "./control.ts"

export const cellOf = (object: Obj, key: string): Cell | Unknown | undefined => {
  for (let at: Obj["proto"] = object; at; at = at.proto) {
    if (at instanceof Unknown) return at
    const cell = at.cells.get(key)
    if (cell && cell.value !== absent) return cell
  }
  return undefined
}

export const accessor = (key: Value): string =>
  typeof key === "string" && /^[A-Za-z_$][\w$]*$/.test(key) ? `.${key}` : `[${codeOf(key)}]`

/** An object in the page. Its members and methods are the page's, and as a value it is a copy taken now. */
export const remoteValue = (run: Run, remote: Remote): Dynamic => run.compute(remote, { remote })

const ofDynamic = (run: Run, object: Dynamic, key: Value): Value => {
  const { code, facts } = object
  if (facts.remote) return remoteValue(run, { ...facts.remote, code: facts.remote.code + accessor(key) })
  if (key === "should") unsupported("Chai's should has no counterpart in steps")
  const start = pathIn(object) ?? facts.orEmpty
  const isPlain = typeof key === "number" ? Number.isInteger(key) && key >= 0 : typeof key === "string"
  const path = start && isPlain && /^[^{}"'\0]+$/.test(`${key}`) ? pathOf(start, [key as string | number]) : undefined
  const holder = facts.orEmpty || facts.type ? facts.holder : start
  return new Dynamic(code + accessor(key), {
    path,
    holder,
    type: key === "length" && facts.type ? "number" : undefined
  })
}

/** Does something with each side of a choice. A side that is missing fails, as it would in JavaScript. */
export const onEither = (run: Run, { when, yes, no }: Choice, work: (value: Value) => Value): Value => {
  const on = (value: Value) => () =>
    value === undefined || value === null ? run.fail("Nothing was found") : work(value)
  return choose(run, when, on(yes), on(no))
}

const unstamped = (run: Run, object: Value, key: Value, self: Value): Value => {
  if (object instanceof Unknown) return object
  if (key instanceof Unknown) return key
  if (object instanceof Choice) return onEither(run, object, (it) => member(run, it, key))
  if (object === undefined || object === null)
    return unsupported(`${typeof key === "string" ? `"${key}"` : "A member"} is read from a value that is not set`)
  if (object instanceof Dynamic) return ofDynamic(run, object, key)
  if (object instanceof Host && object.does.list && (typeof key === "number" || key instanceof Dynamic)) {
    const list = object.does.list()
    return Array.isArray(list) ? member(run, list, key) : list.at(key)
  }
  if (!isPrimitive(key)) return isData(object) ? new Dynamic(js`${object}[${key}]`) : refuse(key, "A member's name")
  const name = `${key}`
  if (object instanceof Obj) {
    const cell = cellOf(object, name)
    if (cell instanceof Unknown) return cell
    if (cell) return cell.value instanceof Getter ? cell.value.read(self) : cell.value
    if (object instanceof Closure && name === "prototype") return object.define(name, new Obj()).cells.get(name)?.value
    if (!(object instanceof Host)) return undefined
    const found = object.does.get?.(name)
    if (found) return found.value
    const list = name === "length" ? object.does.list?.() : undefined
    return list ? list.length : new Unknown(`${object.name}.${name} has no counterpart in steps`)
  }
  if (object instanceof Getter) return undefined
  const own: unknown = Reflect.get(Object(object), name)
  if (typeof own === "function") return fn((...args) => invoke(run, object, name, args))
  return name === "__proto__" ? undefined : (own as Value)
}

export const member = (run: Run, object: Value, key: Value, self = object): Value =>
  run.current(unstamped(run, object, run.isDeclaring ? run.fixed(key) : key, self))

/** An option of an options object that may be missing. */
export const option = (run: Run, options: Value, key: string): Value =>
  isPrimitive(options) ? undefined : options instanceof Unknown ? refuse(options, "") : member(run, options, key)

export const setMember = (run: Run, object: Value, key: Value, value: Value): void => {
  if (object instanceof Host && object.does.set) object.does.set(key, value)
  else if (object instanceof Dynamic && object.facts.remote) {
    const { remote } = object.facts
    run.emit(run.script({ ...remote, code: `${remote.code}${accessor(key)} = ${codeOf(value)}` }, true))
  } else if (object instanceof Dynamic && isData(value)) {
    const changed = new Dynamic(js`Object.assign(structuredClone(${object}), { [${key}]: ${value} })`)
    if (!/^\w+$/.test(object.facts.path ?? "") && !object.facts.owner) unsupported("A part of a result is changed")
    run.journal.write(run.journal.slotOf(object.facts.owner ?? object), changed)
  } else if (Array.isArray(object) && isPrimitive(key)) {
    if (!(Number(key === "length" ? value : key) <= object.length + 1000)) unsupported("A list is given a far index")
    run.journal.touch(run.journal.slotOf(object))
    Reflect.set(object, `${key}`, value)
  } else if (object instanceof Obj && isPrimitive(key)) {
    const inherited = cellOf(object, `${key}`)
    const setter = inherited instanceof Cell && inherited.value instanceof Getter ? inherited.value.write : undefined
    if (setter) {
      setter(object, value)
      return
    }
    const cell = object.cells.get(`${key}`) ?? new Cell(absent, object.born)
    object.cells.set(`${key}`, cell)
    run.journal.write(cell, value)
  } else if (!(object instanceof Unknown && object.kind === "inert"))
    refuse(object instanceof Obj ? key : object, "What is assigned to")
}

/** The items of something that can be looped over. */
export const listOf = (run: Run, value: Value): Array<Value> | Sequence => {
  if (Array.isArray(value)) return value.map(run.current)
  if (typeof value === "string") return [...value]
  if (value instanceof Host && value.does.list) return value.does.list()
  if (!(value instanceof Dynamic)) return refuse(value, "A list")
  const list = value.facts.remote ? value : new Dynamic(js`[...${value}]`)
  return {
    length: member(run, list, "length"),
    at: (index: Value) => member(run, value.facts.type === "array" ? value : list, index),
    path: value.facts.remote || value.facts.type === "string" ? undefined : pathIn(value)
  }
}

export const itemsOf = (run: Run, value: Value): Array<Value> => {
  const list = listOf(run, value)
  return Array.isArray(list) ? list : unsupported("The length of a list is known only when the test runs")
}

/** What spreading an object copies. */
export const fieldsOf = (run: Run, value: Value): Array<[string, Value]> => {
  if (value instanceof Obj) return entriesOf(value).map(([key, it]) => [key, run.current(it)])
  if (Array.isArray(value)) return Object.entries(value)
  return isPrimitive(value) ? [] : refuse(value, "An object whose fields are listed")
}

export const fixedText = (run: Run, value: Value, wanted: string): string => {
  const fixed = run.fixed(value)
  return typeof fixed === "string" ? fixed : refuse(fixed, wanted)
}

export const fixedNumber = (run: Run, value: Value, wanted = "A number"): number => {
  const fixed = run.fixed(value)
  const number = isPrimitive(fixed) && fixed !== undefined ? Number(fixed) : Number.NaN
  return Number.isFinite(number) ? number : refuse(fixed, wanted)
}

export const milliseconds = (run: Run, value: Value): number | undefined =>
  value === undefined ? undefined : Math.min(Math.max(Math.round(fixedNumber(run, value, "A time")), 0), 3_600_000)

/**
 * The options of a call. Any that is neither `known` nor harmless refuses the call, since it may change what the call
 * means.
 */
export const optionsOf = (run: Run, options: Value, known: string) => {
  const allowed = `timeout log message timeoutMsg interval intervals ${known}`.split(" ")
  for (const [key, value] of fieldsOf(run, options))
    if (value !== undefined && !allowed.includes(key)) unsupported(`The option "${key}" has no counterpart in steps`)
  const get = (key: string) => option(run, options, key)
  return {
    get,
    flag: (key: string) => (get(key) === undefined ? undefined : Boolean(plainOf(run.fixed(get(key)), `"${key}"`))),
    timeoutMs: milliseconds(run, get("timeout"))
  }
}
