import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { importSuite } from "@vera/importers"
import { onTestFinished } from "vitest"

/** A folder with these files, which is gone when the test ends. */
export const project = (files) => {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "vera-import-")))
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }))
  const write = (path, content) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true })
    const isRaw = typeof content === "string" || Buffer.isBuffer(content)
    writeFileSync(join(cwd, path), isRaw ? content : JSON.stringify(content, null, 2))
  }
  for (const [path, content] of Object.entries(files)) write(path, content)
  const read = (path) => readFileSync(join(cwd, path), "utf8")
  const json = (path) => JSON.parse(read(path))
  return {
    ...{ cwd, write, read, json },
    import: async (format, path = ".", more = {}) => {
      const report = await importSuite({ format, paths: [path].flat(), cwd, ...more })
      return { ...report, step: (test = 0, step = 0) => json(report.tests[test].file).steps[step] }
    },
    /** The text of all that an import wrote. */
    written: () =>
      readdirSync(join(cwd, ".vera"), { recursive: true })
        .filter((path) => path.endsWith(".json"))
        .map((path) => read(join(".vera", path)))
        .join("\n")
  }
}

export const collection = (item, more = {}) => ({ info: { name: "Shop", _postman_id: "1" }, item, ...more })

export const side = (tests, more = {}) => ({
  version: "2.0",
  url: "http://localhost:3000",
  tests: Object.entries(tests).map(([name, commands]) => ({
    ...{ id: name, name },
    commands: commands.map(([command, target = "", value = "", extra]) => ({ command, target, value, ...extra }))
  })),
  suites: [],
  ...more
})

export const entry = (
  method,
  url,
  { headers = {}, body, status = 200, type = "application/json", reply, sets = {} } = {}
) => {
  const listed = (all) => Object.entries(all).map(([name, value]) => ({ name, value }))
  const asText = (it) => (typeof it === "string" ? it : JSON.stringify(it))
  const mimeType = typeof body === "string" ? "application/x-www-form-urlencoded" : "application/json"
  return {
    request: { method, url, headers: listed(headers), postData: body && { mimeType, text: asText(body) } },
    response: { status, headers: listed(sets), content: { mimeType: type, text: asText(reply) } }
  }
}

export const har = (...entries) => ({ log: { version: "1.2", entries } })
