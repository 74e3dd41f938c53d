import { expect, it } from "vitest"
import { recorded } from "../recorded.ts"

const unrecorded = { gaps: ["server#unrecorded-server"] }

it("a Dockerfile is inert only while the tests are seen to do without it", async () => {
  const repo = await recorded({ Dockerfile: "FROM node:20\n", "db/Dockerfile": "FROM postgres:20\n" }, { one: {} })
  const edit = ["Dockerfile", "20", "22"]
  expect(await repo.after(edit, { ".dockerignore": "playwright-report\n" })).toBe("inert: none")
  expect(await repo.after(["db/Dockerfile", "20", "22"])).toBe("global: all")
  expect(await repo.after(["Dockerfile", "20", "20\nCMD npx playwright test"])).toBe("global: all")
  const effectWith = async (files, options = {}) => {
    repo.write({ ...files, Dockerfile: "FROM node:22\n" })
    const { changes } = await repo.check(options)
    repo.reset()
    return changes.find(({ path }) => path === "Dockerfile").effect
  }
  for (const files of [
    { "compose.yaml": "services: {}\n" },
    { "playwright.config.ts": 'export default { webServer: { command: "docker run shop" } }\n' },
    { "package.json": { scripts: { up: "docker run shop" } } }
  ])
    expect(await effectWith(files)).toBe("global")
  expect(await effectWith({}, { baseUrl: "https://preview.example.com" })).toBe("global")
  await repo.record({ one: unrecorded })
  expect(await repo.after(edit)).toBe("global: all")
})

it("fields of a package.json select tests only if they change what is installed or run", async () => {
  const manifest = (range, rest = {}) => ({
    scripts: { docs: "vitepress dev", lint: "eslint" },
    dependencies: { chart: range },
    ...rest
  })
  const lock = (range) => ({
    lockfileVersion: 3,
    packages: { "": { dependencies: { chart: range } }, "node_modules/chart": { version: "1.4.0" } }
  })
  const repo = await recorded(
    {
      "package.json": manifest("^1.0.0", { packageManager: "npm@10.1.0" }),
      "package-lock.json": lock("^1.0.0"),
      "playwright.config.ts": 'export default { webServer: { command: "npm run docs" } }\n'
    },
    { chart: { packages: ["chart"] }, other: {} }
  )
  const pinned = { "package.json": manifest("1.4.0", { engines: { node: "22" } }) }
  expect(await repo.after(pinned, { "package-lock.json": lock("1.4.0") })).toBe("inert: none")
  expect(await repo.after(pinned)).toBe("mapped: chart")
  expect(await repo.after(["package.json", "npm@10.1.0", "npm@10.2.0"])).toBe("inert: none")
  expect(await repo.after(["package.json", "npm@10.1.0", "npm@11.0.0"])).toBe("global: all")
  expect(await repo.after(["package.json", "vitepress dev", "vitepress preview"])).toBe("global: all")
})

it("a file that is named like prose, a log or a translation counts when it may be data", async () => {
  const files = ["public/sample.log", "e2e/fixtures/notes.md", "api/emails/welcome.md", "docs/guide.md", "debug.log"]
  const repo = await recorded(
    {
      ...Object.fromEntries(files.map((path) => [path, "1\n"])),
      "locales/ui/de.json": { save: "Speichern 1" },
      "src/save.ts": 'export const save = () => t("save")\n'
    },
    {
      viewer: { requests: ["/sample.log#GET"], locales: ["de"], browser: ["src/save.ts#save"] },
      other: { locales: ["en"], ...unrecorded }
    }
  )
  const after = (path) => repo.after([path, "1", "2"])
  expect(await after("public/sample.log")).toBe("mapped: viewer")
  expect(await after("e2e/fixtures/notes.md")).toBe("blind: all")
  expect(await after("api/emails/welcome.md")).toBe("blind: all")
  expect(await after("locales/ui/de.json")).toBe("mapped: viewer")
  expect(await repo.after(["docs/guide.md", "1", "2"], ["debug.log", "1", "2"])).toBe("inert: none")
})

it("a file counts by every way in which it gets into the app", async () => {
  const repo = await recorded(
    {
      "package.json": { scripts: { generate: "openapi-client public/api.json" } },
      "public/api.json": { version: 1 },
      "public/files/a1b2c3d4e5f6.pdf": "1",
      "assets/café.png": "1",
      "src/example.yaml": "# One\na: 1\n",
      "src/show.ts": 'import text from "./example.yaml?raw"\nexport const show = () => text\n',
      ".storybook/preview-head.html": "1"
    },
    {
      one: { requests: ["/api.json#GET", "/files/*#GET", "/assets/caf%C3%A9.png#GET"], browser: ["src/show.ts#show"] },
      other: { packages: ["@storybook/react"] }
    }
  )
  expect(await repo.after(["public/api.json", "1", "2"])).toBe("global: all")
  expect(await repo.after(["public/files/a1b2c3d4e5f6.pdf", "1", "2"])).toBe("mapped: one")
  expect(await repo.after(["assets/café.png", "1", "2"])).toBe("mapped: one")
  expect(await repo.after(["src/example.yaml", "One", "Two"])).toBe("mapped: one")
  expect(await repo.after([".storybook/preview-head.html", "1", "2"])).toBe("global: all")
})
