import { basename, dirname, extname, join, normalize, relative, resolve } from "node:path"
import { fileURLToPath } from "node:url"
import { chaiAssert, chaiExpect, nodeAssert } from "../assertion/chai.ts"
import { call } from "../language/calls.ts"
import { fixedText, member, option } from "../language/members.ts"
import { binary } from "../language/operators.ts"
import type { SourceFiles } from "../language/SourceFiles.ts"
import type { Run } from "../Run.ts"
import { concat, dataOf, js } from "../value/residual.ts"
import {
  api,
  each,
  fn,
  Host,
  isCallable,
  lookUp,
  type Method,
  type Methods,
  sink,
  Unknown,
  unsupported,
  type Value
} from "../value/Value.ts"
import { natively } from "./dataMethods.ts"
import { bufferOf, bufferType, pause, processOf, urlType } from "./globals.ts"
import { lodashOf } from "./lodash.ts"

/** Packages whose functions only work out values. What they give is lost only where a step needs it. */
const inertPackages =
  /^(dayjs|moment|luxon|date-fns|chance|os|util|querystring|qs|slugify|ramda|underscore|chalk)($|[/-])/
/** Packages that log, report or read settings. */
const quietPackages = /^(dotenv|debug|winston|pino|log4js|@wdio\/logger|mochawesome|(chrome|gecko)driver)/

/** Faker gives values of the same kind that are new in each attempt. */
const fakerOf = (run: Run, name = "faker"): Host =>
  new Host(name, {
    get: (key) => ({ value: /^(faker|default)/.test(key) ? fakerOf(run) : fakerOf(run, key) }),
    call: ([options]) => {
      if (/^(seed|setLocale)$/.test(name)) return undefined
      if (/email$/i.test(name)) return run.take("fresh.email", "string", "email")
      if (name === "uuid") return run.take("fresh.uuid", "string", "uuid")
      if (/^(int|number)$/.test(name)) {
        const [min, max] = [option(run, options, "min") ?? 0, option(run, options, "max") ?? options ?? 99_999]
        return run.compute(js`${min} + Math.floor(Math.random() * (${max} - ${min} + 1))`, { type: "number" }, "random")
      }
      const isText =
        /name$|^(words?|sentences?|paragraphs?|text|slug|noun|adjective|city|county|street\w*|jobTitle|product\w*)$/i.test(
          name
        )
      if (!isText) return new Unknown(`Faker's ${name} has no counterpart in steps`, "inert")
      return concat(name, run.take("fresh", "string", "unique"))
    }
  })

const fileSystemOf = (run: Run, files: SourceFiles): Host => {
  const pathOf = (path: Value) => resolve(files.root, fixedText(run, dataOf(path), "A file's path"))
  const read = (path: Value, options: Value) => {
    if (run.written.has(pathOf(path))) unsupported("A file is read that the suite itself writes")
    return options ? files.text(pathOf(path)) : bufferOf(files.bytes(pathOf(path)).toString("base64"), "base64")
  }
  const write = (path: Value) => {
    if (typeof path === "string") run.written.add(pathOf(path))
  }
  const atOnce =
    (method: Method) =>
    (): Method =>
    (...args) =>
      args.some(isCallable) ? unsupported("A file's callback runs beside the test") : method(...args)
  const methods: Methods = {
    ...each("readFile readFileSync", atOnce(read)),
    ...each("writeFile writeFileSync appendFile appendFileSync", atOnce(write)),
    ...each(
      "mkdir mkdirSync",
      atOnce(() => undefined)
    ),
    existsSync: () => new Unknown("Steps cannot see the files of the machine that runs them", "inert")
  }
  const self: Host = api("fs", methods, { fields: { promises: () => self } })
  return self
}

/** What a package stands for, if it is one that any suite may use. */
export const packageOf = (run: Run, files: SourceFiles, name: string): Value => {
  const onPaths =
    (work: (...parts: Array<string>) => string) =>
    (...parts: Array<Value>) => {
      const given = parts.map(dataOf)
      return given.every((it) => typeof it === "string")
        ? natively(() => work(...given))
        : new Unknown("A file's path is not known", "inert")
    }
  const uuid = () => run.take("fresh.uuid", "string", "uuid")
  const table: Record<string, () => Value> = {
    path: () =>
      api("path", {
        ...{ join: onPaths(join), dirname: onPaths(dirname), basename: onPaths(basename), extname: onPaths(extname) },
        ...{
          normalize: onPaths(normalize),
          relative: onPaths(relative),
          resolve: onPaths((...parts) => resolve(files.root, ...parts))
        }
      }),
    url: () => api("url", { fileURLToPath: onPaths((it = "") => fileURLToPath(it)) }).define("URL", urlType(run)),
    ...each("fs fs/promises fs-extra", () => () => fileSystemOf(run, files)),
    buffer: () => api("buffer", {}).define("Buffer", bufferType()),
    process: () => processOf(run),
    "timers/promises": () => api("timers", { setTimeout: (time) => pause(run, time) }),
    uuid: () => api("uuid", { v1: uuid, v4: uuid, v7: uuid }),
    nanoid: () => api("nanoid", { nanoid: () => run.take("fresh", "string", "unique") }),
    crypto: () =>
      api("crypto", {
        randomUUID: uuid,
        randomBytes: (count) => {
          const hex = js`Array.from({ length: ${binary(run, "*", count, 2)} }, () => Math.floor(Math.random() * 16).toString(16)).join("")`
          const value = run.compute(hex, { type: "string", isWord: true }, "random")
          return api("random bytes", {
            toString: (as: Value) => (as === "hex" ? value : new Unknown("Random bytes are not in hex"))
          })
        }
      }),
    ...each("faker @faker-js/faker", () => () => fakerOf(run)),
    ...each("lodash lodash-es", () => () => lodashOf(run)),
    ...each("assert assert/strict", () => () => nodeAssert(run, name !== "assert")),
    chai: () =>
      api(
        "chai",
        { use: () => undefined, expect: (it) => chaiExpect(run, it) },
        { fields: { assert: () => chaiAssert(run), config: () => sink("config") } }
      )
  }
  const part = /^lodash[./](\w+)/.exec(name)?.[1]
  if (part) return member(run, lodashOf(run), part === "bindall" ? "bindAll" : part)
  if (/allure/.test(name))
    return sink(name).define(
      "step",
      fn((_, work) => call(run, work, [sink("a step")]))
    )
  if (quietPackages.test(name)) return sink(name)
  if (inertPackages.test(name)) return new Unknown(`The package "${name}" is not followed`, "inert")
  return lookUp(table, name.replace(/\/locale\/.*/, ""))?.()
}
