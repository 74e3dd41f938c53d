import { execFile, spawn } from "node:child_process"
import { once } from "node:events"
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { parseSteps } from "@vera/catalog/steps"
import { afterAll, beforeAll } from "vitest"
import { copyShop } from "../../../scripts/copyShop.mjs"
import { workspace } from "../../runner/test/project.ts"

export const password = "espresso-please"

/** The shop, built and running for a file's tests, in a repository with a login and rules but no tests. */
export const useShop = () => {
  const shop = {}
  beforeAll(async () => {
    const { root, port } = await copyShop()
    const baseUrl = `http://127.0.0.1:${port}`
    for (const path of ["e2e", "playwright.config.ts"]) rmSync(join(root, path), { recursive: true })
    cpSync(join(workspace, "examples/shop/.vera/roles"), join(root, ".vera/roles"), { recursive: true })
    const local = { baseUrl, role: "member", secrets: ["SHOP_PASSWORD"] }
    writeFileSync(join(root, ".vera/config.json"), JSON.stringify({ environments: { local } }))
    const run = (command, ...args) => promisify(execFile)(command, args, { cwd: root })
    await run("git", "add", "--all")
    await run(
      "git",
      "-c",
      "user.name=Shop",
      "-c",
      "user.email=shop@example.com",
      "commit",
      "-n",
      "--no-gpg-sign",
      "-m",
      "Use Vera"
    )
    await run(process.execPath, join(workspace, "node_modules/vite/bin/vite.js"), "build")
    const child = spawn(process.execPath, ["--import", "tsx", "server/main.ts"], {
      cwd: root,
      env: { ...process.env, PORT: `${port}` }
    })
    const login = parseSteps(readFileSync(join(root, ".vera/roles/member.yaml")), "member.yaml").right
    Object.assign(shop, { root, baseUrl, child, login })
    await once(child.stdout, "data")
  })
  afterAll(() => {
    shop.child?.kill()
    if (shop.root) rmSync(shop.root, { recursive: true, force: true })
  })
  return shop
}
