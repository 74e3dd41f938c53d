import { existsSync, renameSync } from "node:fs"
import { join } from "node:path"
import { detectSuites } from "@vera/importers"
import { describe, expect, it } from "vitest"
import { entry, har, project, side } from "./project.ts"

const open = [["open", "/"]]
const api = { openapi: "3.0.0", paths: { "/a": { get: { responses: { 200: {} } } } } }

describe("importing again", () => {
  it("changes nothing, updates what the source changed, keeps an edit and names what is gone", async () => {
    const it = project({ "a.side": side({ same: open, changed: open, edited: open, moved: open, gone: open }) })
    const first = await it.import("side")
    const before = it.written()
    expect((await it.import("side")).tests.map((test) => test.change)).toEqual(Array(5).fill("unchanged"))
    expect(it.written()).toBe(before)

    it.write(first.tests[2].file, { ...it.json(first.tests[2].file), tags: ["mine"] })
    renameSync(join(it.cwd, first.tests[3].file), join(it.cwd, ".vera/tests/elsewhere.json"))
    const other = [["open", "/other"]]
    it.write("a.side", side({ same: open, changed: other, edited: other, moved: other }))
    const second = await it.import("side")
    expect(second.tests.map((test) => test.change)).toEqual(["unchanged", "updated", "kept", "updated"])
    expect(second.step(2).url).toBe("/")
    expect(second.tests[3].file).toBe(".vera/tests/elsewhere.json")
    expect(second.orphans).toEqual([{ name: "gone", file: first.tests[4].file }])
  })

  it("finds a test again that was moved and given a comment", async () => {
    const it = project({ "a.side": side({ one: open }) })
    const [{ file }] = (await it.import("side")).tests
    it.write(file, `// Ours\n${it.read(file)}`)
    renameSync(join(it.cwd, file), join(it.cwd, ".vera/tests/moved.json"))
    expect((await it.import("side")).tests).toMatchObject([{ file: ".vera/tests/moved.json", change: "unchanged" }])
  })

  it("leaves a group or a broken file of the user's alone", async () => {
    const it = project({
      "a.side": side({ main: [["run", "login"]], login: open }),
      ".vera/groups/a/login.json": { steps: [{ action: "reload" }] },
      ".vera/tests/side/a/login.json": "{ half typed"
    })
    const report = await it.import("side")
    expect(report.step().group).toBe("a/login-2")
    expect(it.read(".vera/tests/side/a/login.json")).toBe("{ half typed")
    expect((await it.import("side")).groups).toMatchObject([{ name: "a/login-2", change: "unchanged" }])
  })

  it("does not give one suite the edited group of another", async () => {
    const suite = (path) => side({ main: [["run", "login"]], login: [["open", path]] })
    const it = project({ "shop/a.side": suite("/in"), "admin/a.side": suite("/admin") })
    const [{ file }] = (await it.import("side", "shop")).groups
    it.write(file, { ...it.json(file), steps: [{ action: "reload" }] })
    expect((await it.import("side", "admin")).groups).toMatchObject([{ name: "a/login-2", change: "created" }])
    expect((await it.import("side", "shop")).groups).toMatchObject([{ name: "a/login", change: "kept" }])
  })

  it("gives two suites' tokens two names", async () => {
    const recording = (token) =>
      har(entry("GET", "http://localhost/a", { headers: { Authorization: `Bearer ${token}` } }))
    const it = project({ "a.har": recording("one"), "b.har": recording("two") })
    const names = async (file) => (await it.import("har", file)).secrets.map((secret) => secret.name)
    expect([await names("a.har"), await names("b.har"), await names("a.har")]).toEqual([
      ["TOKEN"],
      ["TOKEN_2"],
      ["TOKEN"]
    ])
  })
})

it("writes nothing in a dry run", async () => {
  const it = project({ "a.side": side({ one: open }) })
  expect((await it.import("side", ".", { dryRun: true })).tests).toMatchObject([{ change: "created", complete: true }])
  expect(existsSync(join(it.cwd, ".vera"))).toBe(false)
})

it("names files safely, whatever the titles", async () => {
  const suite = side(Object.fromEntries(["Pay", "pay", "../../x", "ログイン", "CON", "?"].map((name) => [name, open])))
  const { tests } = await project({ "a.side": { ...suite, tests: [...suite.tests, suite.tests[0]] } }).import("side")
  expect(tests.map((test) => test.file.replace(".vera/tests/side/a/", ""))).toEqual(
    ["pay", "pay-2", "x", "ログイン", "con-test", "test", "pay-3"].map((name) => `${name}.json`)
  )
})

describe("Selenium IDE", () => {
  it("keeps the groups of two projects with one file name apart", async () => {
    const suite = (path) => side({ main: [["run", "login"]], login: [["open", path]] })
    const it = project({ "shop/a.side": suite("/in"), "admin/a.side": suite("/admin") })
    const { groups } = await it.import("side")
    expect(groups.map(({ file }) => it.json(file).steps[0].url).sort()).toEqual(["/admin", "/in"])
  })

  it("takes no text from a hidden element", async () => {
    const report = await project({ "a.side": side({ one: [["assertText", "id=error", "Wrong"]] }) }).import("side")
    expect(report.step()).toMatchObject({ text: "Wrong", visible: true })
  })

  it("knows a password by a spare locator", async () => {
    const targets = [["id=mat-input-1"], ["xpath=//input[@type='password']"]]
    const report = await project({
      "a.side": side({ one: [["type", "id=mat-input-1", "letmein", { targets }]] })
    }).import("side")
    expect(report.step().value).toBe("{{secret.PASSWORD}}")
  })
})

describe("hosts", () => {
  it("takes the domain out of a host that is partly a variable", async () => {
    const commands = [
      ["store", "eu", "region"],
      ["open", `https://app.\${region}.example.com/a`]
    ]
    const report = await project({ "a.side": side({ one: commands }) }).import("side")
    expect(report.step(0, 1).url).toBe("https://app.{{region}}.{{EXAMPLE_COM_HOST}}/a")
    expect(report.environments).toMatchObject([{ isDefault: false }])
  })

  const remote = har(
    entry("DELETE", "https://shop.example.com/a"),
    entry("GET", "https://shop.example.com//b"),
    entry("GET", "https://api.example.com/c")
  )

  it("keeps a recorded host out of the steps and out of the default environment", async () => {
    const it = project({ "a.har": remote })
    const report = await it.import("har")
    const test = it.json(report.tests[0].file)
    expect(test.steps.map((step) => step.url)).toEqual(["/a", "/.//b", "{{API_EXAMPLE_COM_URL}}/c"])
    expect(test.tags).toEqual(["mutating"])
    expect(it.json(".vera/config.json").environments).toEqual({
      "shop-example-com": {
        default: false,
        baseUrl: "https://shop.example.com",
        variables: { API_EXAMPLE_COM_URL: "https://api.example.com" }
      }
    })
  })

  it("makes a local host the default, unless that would redirect a Playwright suite", async () => {
    const files = { "a.side": side({ one: open }) }
    expect((await project(files).import("side")).environments).toMatchObject([{ name: "local", isDefault: true }])
    const { environments } = await project({ ...files, "playwright.config.ts": "" }).import("side")
    expect(environments).toMatchObject([{ isDefault: false }])
  })

  it("keeps the config's comments, line ends and settings", async () => {
    const config =
      '\uFEFF{\r\n\t// ours\r\n\t"environments": {\r\n\t\t"dev": { "baseUrl": "http://localhost:1" } // here\r\n\t}\r\n}\r\n'
    const it = project({ "a.har": remote, ".vera/config.json": config })
    await it.import("har")
    const after = it.read(".vera/config.json")
    for (const part of ["\uFEFF{", "// ours", "// here", '"http://localhost:1"', "shop-example-com"])
      expect(after).toContain(part)
    expect(after).not.toMatch(/[^\r]\n/)
  })
})

it("writes no credential to a file or the report", async () => {
  const jwt = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl"
  const it = project({
    "a.har": har(
      entry("POST", "https://bob:s3cret-1@a.test/in?api_key=s3cret-2&q=1", {
        headers: { Authorization: "Bearer s3cret-3", "X-Api-Key": "s3cret-4", Cookie: "sid=s3cret-5; theme=dark" },
        body: { user: { password: "s3cret-6", note: `mine is s3cret-6, or ${jwt}` } }
      }),
      entry("POST", "https://a.test/form", { body: "user%5Bpassword%5D=s3cret+7&name=%7B%7Bme%7D%7D" }),
      entry("GET", "https://a.test/logo.png?token=s3cret-8", { type: "image/png" })
    ),
    "a.side": side({
      "types s3cret-9": [
        ["store", "s3cret-9", "x"],
        ["type", "id=pwd", `\${x}`],
        ["type", "name=password", "s3cret-10"]
      ],
      script: [["runScript", "localStorage.setItem('password', 's3cret-11')"]]
    })
  })
  const reports = [await it.import("har"), await it.import("side")]
  expect(JSON.stringify(reports) + it.written()).not.toMatch(/s3cret|eyJ/)
  expect(it.written()).toContain("Bearer {{secret.TOKEN}}")
  expect(it.json(reports[0].tests[0].file).steps.at(-1).form.name).toBe("\\{{me}}")
  expect(reports[1].tests.map((test) => test.complete)).toEqual([true, false])
})

describe("bad input", () => {
  const whole = JSON.stringify(har(entry("GET", "http://localhost/é")), null, 2)

  it("refuses a file in a Windows code page rather than misread its text", async () => {
    const it = project({ "a.side": Buffer.from(JSON.stringify(side({ café: open })), "latin1") })
    await expect(it.import("side")).rejects.toThrow("not UTF-8")
    await expect(project({ "a.har": Buffer.from(whole, "latin1") }).import("har")).rejects.toThrow("not UTF-8")
  })

  it("names a file that it cannot read among others that it can", async () => {
    const text = JSON.stringify(api)
    const it = project({ "a.json": text, "b.json": Buffer.from(`\uFEFF${text}`, "utf16le"), "c.json": "" })
    expect(await it.import("openapi")).toMatchObject({ exitCode: 2 })
    const { losses } = await it.import("openapi", ["a.json", "c.json"])
    expect(losses).toContainEqual({ source: "c.json:1", reason: "It is empty", kind: "unreadable" })
  })

  it("marks a request incomplete whose body the browser left out of the HAR", async () => {
    const sent = entry("POST", "http://localhost/a", { headers: { "Content-Length": "9000000" } })
    const { tests, losses } = await project({ "a.har": har(sent) }).import("har")
    expect([tests[0].complete, losses[0].reason]).toEqual([false, expect.stringContaining("body was not recorded")])
  })

  it.each([
    ['{ "tests": [] "url": "" }', "a.side:1: This is not valid JSON: comma expected"],
    ['```json\n{ "tests": [] }\n```', "Markdown fence"]
  ])("names what is wrong with %j", async (content, cause) => {
    await expect(project({ "a.side": content }).import("side")).rejects.toThrow(cause)
  })

  it("reads YAML whose lines end in a carriage return alone", async () => {
    const it = project({ "a.yaml": "openapi: 3.1.0\rpaths:\r  /a:\r    get: {}\r" })
    expect((await it.import("openapi", "a.yaml")).tests).toMatchObject([{ name: "GET /a" }])
  })

  it("reads a file with a byte order mark and Windows line ends as one without", async () => {
    for (const [format, text] of [
      ["har", whole],
      ["openapi", JSON.stringify(api, null, 2)]
    ]) {
      const written = async (content) => {
        const it = project({ "ü.json": content })
        await it.import(format, "ü.json")
        return it.written()
      }
      expect(await written(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toBe(await written(text))
    }
  })

  it.each([
    ["har", whole.slice(0, 200), /truncated/],
    ["side", '{"tests": [{"name": "a', /truncated/],
    ["side", whole, /looks like HAR.*import har/],
    ["har", api, /looks like OpenAPI/],
    ["openapi", { ...api, openapi: "4.0.0" }, /OpenAPI 4.0.0/],
    ["openapi", `{"a":${"[".repeat(5000)}${"]".repeat(5000)}}`, /nested more than/],
    ["openapi", Buffer.from(JSON.stringify(api), "utf16le"), /not UTF-8/],
    ["side", "", /empty/],
    ["jest", "", /Choose from/]
  ])("names the cause for %s %#", async (format, content, message) => {
    await expect(project({ "a.json": content }).import(format, "a.json")).rejects.toThrow(message)
  })

  it("goes on after a bad file, and exits 2", async () => {
    const report = await project({ "a.har": whole.slice(0, 200), "b.har": whole }).import("har")
    expect(report).toMatchObject({ exitCode: 2, tests: [{ name: "b" }], losses: [{ kind: "unreadable" }] })
  })
})

it("detects the formats of a repository by what its files say", async () => {
  const { cwd } = project({
    "package.json": { name: "app" },
    "docs/api.yaml": "openapi: 3.1.0\npaths: {}",
    "e2e/a.js": 'it("a", () => { cy.visit("/") })',
    "src/a.test.js": 'it("a", () => {})',
    "node_modules/x/a.side": side({ one: open })
  })
  expect(await detectSuites({ cwd })).toMatchObject([
    { format: "cypress", paths: ["e2e/a.js"] },
    { format: "openapi", paths: ["docs/api.yaml"] }
  ])
})
