// Each fixture is what one release left on a user's machine. scripts/storedFixtures.mjs makes them, and none is edited.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { gzipSync } from "node:zlib"
import { runToPromise } from "@vera/core"
import { expect, it, onTestFinished, vi } from "vitest"
import { readCheckout, unpack } from "./readCheckout.ts"

const folder = join(import.meta.dirname, "releases")
const fixtures = readdirSync(folder).map((name) => [name, JSON.parse(readFileSync(join(folder, name), "utf8"))])

const open = (files) => {
  const root = mkdtempSync(join(tmpdir(), "vera störed "))
  vi.stubEnv("VERA_HOME", join(root, "home"))
  onTestFinished(() => rmSync(root, { recursive: true }))
  unpack(root, files)
  return runToPromise(readCheckout(root))
}

it.each(fixtures)("opens the files of %s whole", async (_, { files, content }) => {
  expect(await open(files)).toMatchObject(content)
})

const newer = '{ "version": 99, "shape": "unknown" }'
const binary = (bytes) => ({ base64: bytes.toString("base64") })

it.each([
  ["config.json", newer],
  ["rules.json", newer],
  ["quarantine.json", newer],
  ["tests/pay.yaml", "version: 99\nshape: unknown"],
  ["tests/coupon.json", newer],
  ["groups/", "version: 99\nshape: unknown"],
  ["cli.json", newer],
  [".role", binary(Buffer.from("VERA\x63".padEnd(64)))],
  ["maps/default", binary(gzipSync(newer))],
  ["repairs/", newer],
  ["index.json", newer],
  ["pages/", newer]
])("refuses a newer %s, and says to upgrade", async (part, content) => {
  const [[, { files }]] = fixtures
  const paths = Object.keys(files).filter((path) => path.includes(part))
  const error = await open({ ...files, ...Object.fromEntries(paths.map((path) => [path, content])) }).catch((it) => it)
  expect(error).toMatchObject({ exitCode: 1, message: expect.stringMatching(/newer Vera.* Upgrade /) })
})
