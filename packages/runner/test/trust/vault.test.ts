import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { runToPromise as run } from "@vera/core"
import { FileVault, seal, unseal } from "@vera/runner"
import { afterAll, describe, expect, it } from "vitest"
import { leaks } from "./leaks.ts"

const scratch = mkdtempSync(join(tmpdir(), "vera-vault-"))
afterAll(() => rmSync(scratch, { recursive: true, force: true }))
const newHome = () => join(mkdtempSync(join(scratch, "a")), "home")
const open = (home, environment = "local", project = "/shop") => FileVault({ home, project, environment })
const cookie = {
  name: "sid",
  value: "fixture-session-0001",
  domain: "localhost",
  path: "/",
  expires: -1,
  httpOnly: true,
  secure: false,
  sameSite: "Lax"
}
const role = { version: 1, name: "membré", session: { cookies: [cookie], origins: [] }, capturedAtMs: 1 }
const filesOf = (home) => readdirSync(home, { recursive: true }).map((it) => join(home, it))

describe("the vault", () => {
  it("keeps a role encrypted, for its owner, project and environment alone", async () => {
    const home = newHome()
    await Promise.all(["a", "b", role.name].map((name) => run(open(home).saveRole({ ...role, name }))))
    expect(await run(open(home).role(role.name))).toEqual(role)
    expect((await run(open(home).roles)).map((it) => it.capturedAtMs)).toEqual([1, 1, 1])
    expect(leaks([cookie.value], "", home)).toEqual([])
    if (process.platform !== "win32")
      for (const path of [home, ...filesOf(home)]) expect(statSync(path).mode & 0o077).toBe(0)
    expect(await run(open(home, "staging").roles)).toEqual([])
    expect(await run(open(home, "local", "/blog").roles)).toEqual([])
    expect([await run(open(home).removeRole("a")), await run(open(home).removeRole("a"))]).toEqual([true, false])
  })

  it.each([
    [4, /saved by a newer Vera/],
    [30, /cannot be decrypted/]
  ])("names what is wrong with a file whose byte %i has changed, and still lists it", async (at, message) => {
    const home = newHome()
    await run(open(home).saveRole(role))
    const file = filesOf(home).find((it) => it.endsWith(".role"))
    const bytes = readFileSync(file)
    bytes[at]++
    writeFileSync(file, bytes)
    await expect(run(open(home).role(role.name))).rejects.toThrow(message)
    expect(await run(open(home).roles)).toMatchObject([{ name: role.name }])
  })

  it("opens a sealed value only in the place that it was sealed for", () => {
    const key = Buffer.alloc(32, 7)
    const sealed = seal(key, "workspace-1", "tëxt")
    expect(unseal(key, "workspace-1", sealed)).toEqual({ text: "tëxt" })
    for (const wrong of [unseal(key, "workspace-2", sealed), unseal(key, "workspace-1", sealed.subarray(0, 9))])
      expect(wrong).toEqual({ problem: "unreadable" })
  })
})
