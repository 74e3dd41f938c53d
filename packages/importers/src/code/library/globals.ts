import type { Conditions } from "@vera/core/steps"
import { awaited, call, invoke } from "../language/calls.ts"
import { not } from "../language/control.ts"
import { fieldsOf, fixedText, itemsOf, listOf, member, milliseconds, setMember } from "../language/members.ts"
import type { Run } from "../Run.ts"
import { on } from "../value/Condition.ts"
import { codeOf, concat, dataOf, fromPlain, isStatic, js, plainOf, regexIn, regexOf } from "../value/residual.ts"
import {
  api,
  Dynamic,
  each,
  type Facts,
  fn,
  Host,
  ignored,
  isCallable,
  isPrimitive,
  type Method,
  Obj,
  record,
  refuse,
  sink,
  Unknown,
  unsupported,
  type Value
} from "../value/Value.ts"
import { natively } from "./dataMethods.ts"
import { dateType } from "./dates.ts"
import { errorType } from "./errors.ts"

/** One of JavaScript's functions that only works out a value: now if it can, and else in the page. */
const builtIn =
  (run: Run, path: string, type?: Facts["type"], matcher?: Conditions): Method =>
  (...given) => {
    const args = given.map((it) => (run.isDeclaring && type === "number" ? run.fixed(it) : it))
    const unknown = args.find((it) => it instanceof Unknown)
    if (unknown) return unknown
    const condition = matcher && on(args[0], matcher)
    if (!args.every(isStatic)) return new Dynamic(`${path}(${args.map(codeOf).join(", ")})`, { type, condition })
    const native = path.split(".").reduce<object>((owner, key) => Reflect.get(owner, key), globalThis)
    const plain = args.map((it) => plainOf(it))
    return fromPlain(natively(() => (typeof native === "function" ? native(...plain) : undefined)))
  }

const collection = (run: Run, kind: "Map" | "Set") => (args: Array<Value>) => {
  const [initial = []] = args
  if (initial instanceof Dynamic && kind === "Set") {
    const items = new Dynamic(js`[...new Set(${initial})]`, { type: "array" })
    const fields = { size: () => member(run, items, "length") }
    return api(kind, { has: (it) => invoke(run, items, "includes", [it]) }, { fields, list: () => listOf(run, items) })
  }
  const entries = new Obj()
  const keyOf = (key: Value) => (isPrimitive(key) ? `=${JSON.stringify(key)}` : refuse(key, `A key of a ${kind}`))
  const put = (key: Value, value: Value) => setMember(run, entries, keyOf(key), record({ key, value }))
  const all = (part: string) => fieldsOf(run, entries).map(([, entry]) => member(run, entry, part))
  const pairs = () => all("value").map((value, at): Value => [all("key")[at], value])
  for (const it of itemsOf(run, initial)) kind === "Set" ? put(it, it) : put(member(run, it, 0), member(run, it, 1))
  const get = (key: Value) => member(run, member(run, entries, keyOf(key)) ?? new Obj(), "value")
  return api(
    kind,
    {
      get,
      set: put,
      add: (it) => put(it, it),
      has: (key) => not(run, not(run, member(run, entries, keyOf(key)))),
      keys: () => all("key"),
      values: () => all("value"),
      entries: pairs,
      forEach: (work) => void pairs().map((it) => call(run, work, itemsOf(run, it).reverse()))
    },
    { fields: { size: () => all("key").length }, list: () => (kind === "Set" ? all("key") : pairs()) }
  )
}

export const urlType = (run: Run): Host =>
  new Host("URL", {
    construct: (args) => {
      if (!args.every(isStatic)) return new Dynamic(`new URL(${args.map(codeOf).join(", ")})`)
      const [input, base] = args.map((it) => fixedText(run, dataOf(it), "A URL"))
      const url = natively(() => new URL(input ?? "", base))
      const fields = each(
        "href origin protocol host hostname port pathname search hash",
        (key) => () => `${Reflect.get(url, key)}`
      )
      const searchParams = api("searchParams", { get: (key) => url.searchParams.get(`${key}`) })
      return api(
        "URL",
        { toString: () => url.href },
        { fields: { ...fields, searchParams: () => searchParams }, data: () => url.href }
      )
    }
  })

export const bufferOf = (text: Value, encoding: "text" | "base64"): Host =>
  api("a Buffer", {
    toString: (to: Value) => {
      if (encoding === "text" && to !== "base64") return text
      if (typeof text !== "string") return refuse(text, "A Buffer")
      return Buffer.from(text, encoding === "text" ? "utf8" : encoding).toString(to === "base64" ? to : "utf8")
    }
  }).define(`%${encoding}`, text)

export const bufferType = (): Host =>
  api("Buffer", {
    from: (text, encoding = "utf8") =>
      (typeof text === "string" || text instanceof Dynamic) && /^(utf-?8|base64)$/.test(`${encoding}`)
        ? bufferOf(text, encoding === "base64" ? encoding : "text")
        : refuse(text, "The content of a Buffer")
  })

export const pause = (run: Run, time: Value): undefined =>
  void run.emit({ action: "wait", ms: milliseconds(run, time) ?? 0 })

const promiseType = (run: Run) =>
  api(
    "Promise",
    {
      resolve: (value) => value,
      reject: () => run.fail(undefined),
      all: (list) => (Array.isArray(list) ? list.map((it) => awaited(run, it)) : list)
    },
    {
      construct: ([executor]) => {
        const outcome = record({ value: new Unknown("A promise is settled by something that steps cannot follow") })
        const resolve = fn((value) => setMember(run, outcome, "value", value))
        call(run, executor, [resolve, fn(() => run.fail(undefined))])
        return member(run, outcome, "value")
      }
    }
  )

export const processOf = (run: Run): Host => {
  const env = new Host("process.env", { get: (name) => ({ value: run.env(name) }) })
  const inert = new Unknown("The process that runs the tests is not known", "inert")
  return api("process", ignored("on setMaxListeners"), {
    fields: {
      env: () => env,
      cwd: () => fn(() => run.root),
      platform: () => "linux",
      stdout: () => sink("stdout"),
      argv: () => inert
    }
  })
}

/** JavaScript's own globals, as far as suites use them. */
export const globalsOf = (run: Run): Record<string, Value> => {
  const functions = (owner: string, names: string, type?: Facts["type"]) =>
    each(names, (name) => builtIn(run, owner + name, type))
  const listed = (name: string, pick: (entry: [string, Value]) => Value) => (object: Value) =>
    object instanceof Dynamic ? builtIn(run, `Object.${name}`, "array")(object) : fieldsOf(run, object).map(pick)
  const converter = (name: string, convert: Method, statics = {}, fields = {}) =>
    api(name, statics, { fields, call: (args) => convert(...args) ?? undefined })
  const regex = ([source, flags]: Array<Value>) =>
    natively(() =>
      regexOf(regexIn(source)?.source ?? concat(source), flags === undefined ? regexIn(source)?.flags : `${flags}`)
    )
  const sized = (length: Value): Array<Value> => {
    if (typeof length !== "number") return refuse(length, "The length of a list")
    run.spend(Math.abs(length))
    return Array.from({ length })
  }
  const array = (args: Array<Value>) => (args.length === 1 && typeof args[0] !== "string" ? sized(args[0]) : args)
  const plain = {
    ...functions("", "parseInt parseFloat", "number"),
    ...functions("", "isNaN isFinite", "boolean"),
    ...functions("", "encodeURIComponent decodeURIComponent encodeURI decodeURI btoa atob", "string"),
    ...functions("", "structuredClone"),
    ...ignored("clearTimeout"),
    setTimeout: (work: Value, time: Value) => {
      if (!(work instanceof Host)) unsupported("A timer runs code beside the test")
      pause(run, time)
      call(run, work)
    }
  }
  return {
    ...Object.fromEntries(Object.entries(plain).map(([name, method]) => [name, fn(method, name)])),
    ...each("Error TypeError RangeError", errorType),
    NaN: Number.NaN,
    Infinity: Number.POSITIVE_INFINITY,
    console: sink("console"),
    process: processOf(run),
    Date: dateType(run),
    URL: urlType(run),
    URLSearchParams: new Host("URLSearchParams", {
      construct: ([it = ""]) => new Dynamic(js`new URLSearchParams(${it})`)
    }),
    Buffer: bufferType(),
    Promise: promiseType(run),
    Map: new Host("Map", { construct: collection(run, "Map") }),
    Set: new Host("Set", { construct: collection(run, "Set") }),
    RegExp: new Host("RegExp", { call: regex, construct: regex }),
    crypto: api("crypto", { randomUUID: () => run.take("fresh.uuid", "string", "uuid") }),
    Boolean: fn((value) => not(run, not(run, value))),
    String: converter("String", (it = "") => concat(it), {
      ...functions("String.", "fromCharCode fromCodePoint", "string"),
      raw: (strings: Value, ...values: Array<Value>) =>
        concat(...itemsOf(run, strings).flatMap((it, at) => (at < values.length ? [it, values[at]] : [it])))
    }),
    Number: converter(
      "Number",
      builtIn(run, "Number", "number"),
      {
        ...functions("Number.", "parseInt parseFloat", "number"),
        ...functions("Number.", "isNaN isFinite", "boolean"),
        isInteger: builtIn(run, "Number.isInteger", "boolean", { schema: { type: "integer" } })
      },
      each("MAX_SAFE_INTEGER MIN_SAFE_INTEGER EPSILON", (key) => () => Number(Reflect.get(Number, key)))
    ),
    JSON: api("JSON", { ...functions("JSON.", "stringify", "string"), ...functions("JSON.", "parse") }),
    Math: api(
      "Math",
      {
        ...functions("Math.", "floor ceil round trunc abs min max pow sqrt sign sin cos log log10 hypot", "number"),
        random: () => run.compute("Math.random()", { type: "number" }, "random")
      },
      { fields: { PI: () => Math.PI } }
    ),
    Array: api(
      "Array",
      {
        of: (...items) => items,
        isArray: (it) =>
          it instanceof Dynamic
            ? builtIn(run, "Array.isArray", "boolean", { type: "array" })(it)
            : it instanceof Unknown
              ? it
              : Array.isArray(it),
        from: (source, map) => {
          const isOpen = (source instanceof Host && !Array.isArray(listOf(run, source))) || source instanceof Dynamic
          const isSized = source instanceof Obj && !(source instanceof Host)
          const list = isOpen ? source : isSized ? sized(member(run, source, "length")) : itemsOf(run, source)
          return isCallable(map) ? invoke(run, list, "map", [map]) : list
        }
      },
      { call: array, construct: array }
    ),
    Object: api("Object", {
      keys: listed("keys", ([key]) => key),
      values: listed("values", ([, value]) => value),
      entries: listed("entries", (entry) => entry),
      ...each("freeze seal setPrototypeOf", () => (it: Value) => it),
      hasOwn: (object, key) => fieldsOf(run, object).some(([name]) => name === fixedText(run, key, "A name")),
      fromEntries: (list) =>
        record(
          Object.fromEntries(
            itemsOf(run, list).map((it) => [fixedText(run, concat(member(run, it, 0)), "A name"), member(run, it, 1)])
          )
        ),
      assign: (target, ...sources) => {
        if (sources.some((it) => it instanceof Dynamic) && fieldsOf(run, target).length === 0)
          return new Dynamic(js`Object.assign({}, ...${sources})`)
        for (const [key, value] of sources.flatMap((it) => fieldsOf(run, it))) setMember(run, target, key, value)
        return target
      }
    })
  }
}

/** What a name means that no file declares: JavaScript's globals, under a framework's. */
export const globalScope = (run: Run, own: Readonly<Record<string, Value>>): Host => {
  const scope = new Host("the global scope", {
    get: (name) => ({ value: new Unknown(`"${name}" is not defined in the suite`) })
  })
  const names = { ...globalsOf(run), ...own, global: scope, globalThis: scope }
  for (const [name, value] of Object.entries(names)) scope.define(name, value)
  return scope
}
