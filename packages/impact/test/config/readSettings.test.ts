import { join } from "node:path"
import { runToPromise } from "@vera/core"
import { expect, it } from "vitest"
import { pathMatcher } from "../../src/config/readSettings.ts"
import { openCheckout } from "../../src/index.ts"
import { repository } from "../repository.ts"

const open = (files, options = {}) => {
  const { root } = repository(files)
  return runToPromise(openCheckout({ ...options, cwd: join(root, options.cwd ?? "") }))
}
const local = { baseUrl: "http://localhost:5173" }

it("reads settings as editors save them", async () => {
  const text = `\uFEFF{\r\n  // Where the app runs\r\n  "environments": { "local": ${JSON.stringify(local)}, },\r\n}\r\n`
  expect((await open({ ".vera/config.json": text })).environment).toEqual(local)
})

it.each([
  ['{\n"impact": {\n"inert" ["a"] } }', "config.json:3:9: This is not valid JSON: colon expected."],
  [{ impact: { inert: "notes/**" } }, '"impact.inert" must be a list, not text.'],
  [{ enviroments: {} }, 'config.json:2:3: It has an unknown field "enviroments". Did you mean "environments"?'],
  [
    { environments: { a: { baseUrl: "user:hunter2@localhost" } } },
    '"environments.a.baseUrl" must be an http:// or https:// URL.'
  ],
  [
    { environments: { a: { variables: { PIN: 123456 } } } },
    '"environments.a.variables.PIN" must be text, not a number.'
  ],
  [{ version: 2 }, "Upgrade vera-agent"],
  [[], "must be an object"],
  ["\n", "is empty"],
  [Buffer.from("\uFEFF{}", "utf16le"), "Save it as UTF-8"]
])("names what is wrong with %j, and quotes no value", async (content, message) => {
  const error = await open({ ".vera/config.json": content }).catch((it) => it)
  expect(error).toMatchObject({ code: "config_invalid", exitCode: 1, message: expect.stringContaining(message) })
  expect(error.message).not.toMatch(/hunter2|123456/)
})

it("refuses two rules with one id", async () => {
  const rule = { id: "tax", statement: "" }
  await expect(open({ ".vera/rules.json": [rule, rule] })).rejects.toThrow('two rules with the id "tax"')
})

it("names the environments there are when asked for another", async () => {
  const files = { ".vera/config.json": { environments: { local, staging: {} } } }
  expect((await open(files)).environment).toEqual({})
  await expect(open(files, { env: "prod" })).rejects.toThrow('no environment "prod". Choose from: local, staging.')
})

it("uses every config, unless settings or --config pick some", async () => {
  const files = {
    "a/playwright.config.ts": "",
    "a/playwright.config.js": "",
    "b/playwright.config.mjs": "",
    "b/smoke.config.ts": ""
  }
  const configs = async (more, options) => (await open({ ...files, ...more }, options)).configs
  expect(await configs({}, { cwd: "a" })).toEqual(["a/playwright.config.ts", "b/playwright.config.mjs"])
  expect(await configs({ "a/.vera/config.json": {} }, { cwd: "a" })).toEqual(["a/playwright.config.ts"])
  expect(await configs({ ".vera/config.json": { playwright: { configs: ["b/smoke.config.ts"] } } })).toEqual([
    "b/smoke.config.ts"
  ])
  expect(await configs({}, { cwd: "b", playwrightArgs: ["-c", "smoke.config.ts"] })).toEqual(["b/smoke.config.ts"])
  expect(await configs({}, { playwrightArgs: ["--config=b"] })).toEqual(["b/playwright.config.mjs"])
})

it.each([" src/café ", "src/cafe\u0301/**", "src\\café\\*.ts"])("matches a path that is typed as %j", (glob) => {
  const paths = ["src/café/a.ts", "src/cafe\u0301/a.ts", "src/cafe/a.ts"]
  expect(paths.map(pathMatcher({ folder: "" }, [glob]))).toEqual([true, true, false])
})
