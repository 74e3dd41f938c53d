import { createContext, Script } from "node:vm"
import { awaited, call, invoke } from "../language/calls.ts"
import { branch, choose, not, purely, resultOf, returning, typeOf } from "../language/control.ts"
import { accessor, listOf, member, remoteValue } from "../language/members.ts"
import { iterate } from "../language/statements.ts"
import { pageCode } from "../page/pageCode.ts"
import type { Run } from "../Run.ts"
import { Cell } from "../value/Journal.ts"
import { bounded, codeOf, concat, dataOf, fromPlain, isData, isStatic, js, plainOf } from "../value/residual.ts"
import {
  Closure,
  Dynamic,
  type Facts,
  Host,
  isCallable,
  isPrimitive,
  record,
  Unknown,
  unsupported,
  type Value
} from "../value/Value.ts"
import { asked } from "./questions.ts"

const words = (text: string) => new Set(text.split(" "))
const withCallback = words("forEach map flatMap filter find findIndex findLast some every reduce")
const mutators = words("push pop shift unshift splice sort reverse fill")
/** Methods of a console message whose result steps keep as a field. */
const accessors = words("text type location")
/** Methods in the page that change nothing, so calling them again gives the same object. */
const queries =
  /^(querySelector(All)?|closest|matches|contains|item|get(Element|Computed|Bounding|Attribute|Item|Property|Selection)\w*|has\w+|toString|includes|trim)$/
const types: ReadonlyArray<readonly [RegExp, Facts["type"]]> = [
  [/^(trim\w*|replace\w*|to\w+Case|to\w*String|substr\w*|pad\w+|join|toFixed|charAt|normalize|repeat)$/, "string"],
  [/^(includes|startsWith|endsWith|test|some|every|has|hasOwnProperty)$/, "boolean"],
  [/^(indexOf|lastIndexOf|findIndex|search|localeCompare)$/, "number"],
  [/^(split|map|flatMap|filter|flat|toSorted|toReversed)$/, "array"]
]
const resultType = (name: string) => types.find(([pattern]) => pattern.test(name))?.[1]

const timed = { script: new Script("work()"), context: createContext({}) }

/** One of JavaScript's own functions, on values that are known. The suite's regular expressions get a time limit. */
export const natively = <A>(work: () => A, isTimed = false): A => {
  try {
    timed.context.work = work
    const result: A = isTimed ? timed.script.runInContext(timed.context, { timeout: 1000 }) : work()
    if (typeof result === "string") bounded(result)
    return result
  } catch (error) {
    if (typeof error === "object" && error && "message" in error)
      return unsupported("A built-in function throws, or takes too long")
    throw error
  }
}

/** A callback as JavaScript, if it makes no step. */
const lambda = (run: Run, callback: Value): string | undefined => {
  const count = callback instanceof Closure ? Math.max(callback.node.params.length, 1) : 1
  const names = Array.from({ length: count }, (_, index) => `${"abcd"[index]}${run.calls}`)
  const result = purely(run, () =>
    call(
      run,
      callback,
      names.map((name) => new Dynamic(name))
    )
  )
  return result !== undefined && isData(result) ? `(${names.join(", ")}) => ${codeOf(result)}` : undefined
}

const eachItem = (run: Run, object: Value, name: string, [callback, ...rest]: Array<Value>): Value => {
  const given = listOf(run, object)
  const list = name === "findLast" && Array.isArray(given) ? given.toReversed() : given
  const apply = (item: Value, index: Value) => awaited(run, call(run, callback, [item, index, object]))
  const first = (pick: (item: Value, index: Value) => Value, otherwise: Value, isWanted = true) => {
    const found = iterate(run, list, (item, index) => {
      const holds = apply(item, index)
      return branch(
        run,
        isWanted ? holds : not(run, holds),
        () => returning(pick(item, index)),
        () => undefined
      )
    })
    return resultOf(run, found, otherwise)
  }
  if (name === "find" || (name === "findLast" && list !== given)) return first((item) => item, undefined)
  if (name === "findIndex") return first((_, index) => index, -1)
  if (name === "some") return first(() => true, false)
  if (name === "every") return first(() => false, true, false)
  if (name === "reduce") {
    if (rest.length === 0 && !Array.isArray(list)) unsupported("reduce needs a first value here")
    const total = new Cell(rest.length === 0 && Array.isArray(list) ? list.shift() : rest[0])
    iterate(
      run,
      list,
      (item, index) => void run.journal.write(total, call(run, callback, [total.value, item, index, object]))
    )
    return total.value
  }
  if (name === "findLast") unsupported("findLast needs a list that is known")
  const results: Array<Value> = []
  run.journal.slotOf(results)
  const push = (...items: Array<Value>) => invoke(run, run.current(results), "push", items)
  iterate(run, list, (item, index) => {
    const result = apply(item, index)
    if (name === "filter")
      choose(
        run,
        result,
        () => void push(item),
        () => undefined
      )
    else if (name === "flatMap" && Array.isArray(result)) push(...result)
    else if (name !== "forEach") push(result)
    return undefined
  })
  return name === "forEach" ? undefined : run.current(results)
}

const residual = (run: Run, object: Value, name: string, args: Array<Value>): Value => {
  const isKnown = [String, Array, Number, RegExp, URLSearchParams].some(({ prototype }) => name in prototype)
  if (!isKnown) {
    if (accessors.has(name) && args.length === 0) return member(run, object, name)
    unsupported(`"${name}" is called on a value that steps keep only as data`)
  }
  const written = args.map((it) => (isCallable(it) ? lambda(run, it) : codeOf(it)))
  if (written.includes(undefined))
    return withCallback.has(name) ? eachItem(run, object, name, args) : unsupported(`The callback of ${name} acts`)
  if (name === "forEach") return undefined
  const tail = `.${name}(${written.join(", ")})`
  if (!mutators.has(name)) {
    const code = bounded(`${typeof object === "number" ? `(${object})` : codeOf(object)}${tail}`)
    const key = name === "indexOf" ? "positionIf" : "condition"
    return new Dynamic(code, { type: resultType(name), [key]: asked(run, object, name, args) })
  }
  const owner = object instanceof Dynamic ? (object.facts.owner ?? object) : object
  const changed = new Dynamic(`((list) => (list${tail}, list))(${js`[...${object}]`})`, { type: "array" })
  const result = /^(sort|reverse|fill)$/.test(name) ? changed : new Dynamic(js`[...${object}]` + tail)
  if (!isPrimitive(owner)) run.journal.write(run.journal.slotOf(owner), changed)
  return result
}

const onList = (run: Run, list: Array<Value>, name: string, args: Array<Value>): Value => {
  if (withCallback.has(name)) return eachItem(run, list, name, args)
  const [first] = args
  run.spend(name === "push" ? 1 : list.length)
  // A text that cannot be made loses nothing until a step needs it.
  if (name === "join" && !isData(list.map(dataOf)))
    return new Unknown("A text is joined from values that are not known", "inert")
  if (name === "join") return concat(...list.flatMap((it, at) => (at > 0 ? [first ?? ",", it ?? ""] : [it ?? ""])))
  if (name === "entries" || name === "keys" || name === "values")
    return list.map((it, at) => (name === "keys" ? at : name === "values" ? it : [at, it]))
  const movesItems =
    /^(push|unshift|fill)$/.test(name) || (name === "concat" && !args.some((it) => it instanceof Dynamic))
  const readsItems = /^(includes|indexOf|lastIndexOf|sort|toSorted|toString)$/.test(name)
  const isOpen =
    (readsItems && list.some((it) => it instanceof Dynamic)) ||
    (!movesItems && args.some((it) => it instanceof Dynamic))
  const method: unknown = Reflect.get(Array.prototype, name)
  if (isOpen || typeof method !== "function" || name === "constructor") return residual(run, list, name, args)
  if (mutators.has(name)) run.journal.touch(run.journal.slotOf(list))
  const compare = (a: Value, b: Value) => plainOf(call(run, first, [a, b]), "An order")
  const given = /sort/i.test(name) && first ? [compare] : args
  const result: Value = natively(() => Reflect.apply(method, list, given))
  if (Array.isArray(result)) run.spend(result.length)
  return result
}

/** A method of a text, number, list or regular expression, or of a value that is known only when the test runs. */
export const invokeOnData = (run: Run, given: Value, name: string, args: Array<Value>): Value => {
  const object =
    run.isDeclaring &&
    given instanceof Dynamic &&
    given.facts.assumed?.value !== undefined &&
    given.facts.path?.startsWith("secret.") !== true
      ? run.fixed(given)
      : given
  if (Array.isArray(object)) return onList(run, object, name, args)
  if (object instanceof Host) {
    const list = listOf(run, object)
    if (Array.isArray(list)) return onList(run, list, name, args)
    if (name === "at") return list.at(args[0])
    return withCallback.has(name)
      ? eachItem(run, object, name, args)
      : unsupported(`${object.name}.${name} has no counterpart in steps`)
  }
  if (object instanceof Dynamic && object.facts.remote) {
    if (withCallback.has(name)) return eachItem(run, object, name, args)
    const remotes = [object, ...args].map((it) => (it instanceof Dynamic ? it.facts.remote : undefined))
    const remote = remotes.find((it) => it?.target) ?? object.facts.remote
    const code = `${object.facts.remote.code}${accessor(name)}(${args.map((it) => pageCode(run, it, remote)).join(", ")})`
    if (queries.test(name)) return remoteValue(run, { ...remote, code })
    return run.evaluate({ ...remote, code })
  }
  // Postman gives texts this method.
  if (name === "has" && typeOf(object) === "string") return invokeOnData(run, object, "includes", args)
  if (name === "toString" && args.length === 0 && object instanceof Dynamic) return concat(object)
  const known = (value: Value) => isCallable(value) || isStatic(value)
  if (object instanceof Dynamic || !args.every(known)) return residual(run, object, name, args)
  const method: unknown = Reflect.get(Object(object), name)
  if (typeof method !== "function" || (name in Function.prototype && !/^(toString|valueOf|toLocaleString)$/.test(name)))
    return unsupported(`"${name}" is not a method of this value`)
  const plain = args.map((it) =>
    isCallable(it)
      ? (...parts: Array<unknown>) => plainOf(call(run, it, parts.map(fromPlain)), "A replacement")
      : plainOf(it)
  )
  if (/^(repeat|pad)/.test(name) && Number(plain[0]) * `${object}`.length > 1e8) unsupported("A text is too long")
  const isTimed = [object, ...args].some((it) => it instanceof RegExp) || /^(match|search)/.test(name)
  const result: unknown = natively(() => {
    const value = Reflect.apply(method, object, plain)
    return name === "matchAll" ? [...value] : value
  }, isTimed)
  run.spend(
    (typeof result === "string" ? result.length >> 6 : Array.isArray(result) ? result.length : 0) + (isTimed ? 100 : 0)
  )
  const value = fromPlain(result)
  if (Array.isArray(result) && "index" in result && "groups" in result)
    Object.assign(Object(value), {
      index: result.index,
      groups: result.groups ? record({ ...result.groups }) : undefined
    })
  return value
}
