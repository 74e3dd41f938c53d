import { describe, expect, it } from "vitest"
import { changedDependencies } from "../../src/packages/changedDependencies.ts"
import { isLockfile } from "../../src/packages/isLockfile.ts"
import { outlineLockfile } from "../../src/packages/outlineLockfile.ts"

type Packages = Record<string, { version: string; needs?: string[]; sum?: string }>
const base: Packages = {
  app: { version: "1.0.0", needs: ["@s/deep", "@types/x"] },
  other: { version: "1.0.0" },
  "@s/deep": { version: "1.0.0", needs: ["app"] },
  "@types/x": { version: "1.0.0" }
}
const map = (names: string[] | undefined, value: (name: string) => unknown) =>
  Object.fromEntries((names ?? []).map((name) => [name, value(name)]))
const each = (all: Packages, entry: (name: string, one: Packages[string]) => [string, unknown]) =>
  Object.fromEntries(Object.entries(all).map(([name, one]) => entry(name, one)))
const any = () => "*"
const integrity = (one: Packages[string]) => `sha512-${one.sum ?? one.version}`

const pnpm =
  (lockfileVersion: string, key: (name: string, version: string) => string) => (all: Packages, roots: string[]) => {
    const version = (name: string) => all[name]?.version
    const packages = each(all, (name, one) => [
      key(name, one.version),
      { resolution: { integrity: integrity(one) }, dependencies: map(one.needs, version) }
    ])
    const dependencies = map(roots, (name) => (lockfileVersion === "5.4" ? version(name) : { version: version(name) }))
    const rest =
      lockfileVersion === "9.0" ? { importers: { ".": { dependencies } }, snapshots: packages } : { dependencies }
    return outlineLockfile("pnpm-lock.yaml", JSON.stringify({ lockfileVersion, packages, ...rest }))
  }
const formats = {
  npm1: (all: Packages) => {
    const dependencies = each(all, (name, one) => [
      name,
      { version: one.version, integrity: integrity(one), requires: map(one.needs, any) }
    ])
    return outlineLockfile("npm-shrinkwrap.json", JSON.stringify({ lockfileVersion: 1, dependencies }))
  },
  npm3: (all: Packages, roots: string[]) => {
    const installed = each(all, (name, one) => [
      `node_modules/${name}`,
      { version: one.version, integrity: integrity(one), dependencies: map(one.needs, any) }
    ])
    const packages = { "": { dependencies: map(roots, any) }, ...installed }
    return outlineLockfile("package-lock.json", `\uFEFF${JSON.stringify({ lockfileVersion: 3, packages })}`)
  },
  pnpm5: pnpm("5.4", (name, version) => `/${name}/${version}`),
  pnpm6: pnpm("6.0", (name, version) => `/${name}@${version}`),
  pnpm9: pnpm("9.0", (name, version) => `${name}@${version}`),
  yarn1: (all: Packages) => {
    const entries = Object.entries(all).map(([name, one]) => {
      const needs = one.needs ? `  dependencies:\n${one.needs.map((need) => `    "${need}" "*"\n`).join("")}` : ""
      return `"${name}@*":\n  version "${one.version}"\n  integrity ${integrity(one)}\n${needs}`
    })
    return outlineLockfile("yarn.lock", `# yarn lockfile v1\n\n${entries.join("\n")}`.replaceAll("\n", "\r\n"))
  },
  berry: (all: Packages, roots: string[]) => {
    const entries = each(all, (name, one) => [
      `${name}@npm:*, ${name}@npm:>0`,
      {
        version: one.version,
        resolution: `${name}@npm:${one.version}`,
        checksum: integrity(one),
        dependencies: map(one.needs, any)
      }
    ])
    const root = { version: "0", resolution: "root@workspace:.", dependencies: map(roots, () => "npm:*") }
    return outlineLockfile(
      "yarn.lock",
      JSON.stringify({ __metadata: { cacheKey: "10" }, ...entries, "root@workspace:.": root })
    )
  }
}
const roots = ["app", "other"]
const declare = (names: string[]) => new Map([["", new Map(names.map((name) => [name, "*"]))]])
const change = (name: string, changed: string[], isAdded = false, importer = "") => ({
  importer,
  name,
  changed,
  isAdded
})

describe.each(Object.entries(formats))("%s", (_, write) => {
  const compare = (edits: Packages, names = roots) =>
    changedDependencies(write(base, roots), write({ ...base, ...edits }, names), declare(names))

  it("blames a deep change of version or content on the dependency that brings it in", () => {
    expect(compare({ "@s/deep": { version: "2.0.0", needs: ["app"] } })).toEqual([change("app", ["@s/deep"])])
    expect(compare({ other: { version: "1.0.0", sum: "z" } })).toEqual([change("other", ["other"])])
  })
  it("ignores type packages", () => expect(compare({ "@types/x": { version: "2.0.0" } })).toEqual([]))
  it("tells added from removed", () => {
    const more = { extra: { version: "1.0.0" } }
    expect(compare(more, [...roots, "extra"])).toEqual([change("extra", ["extra"], true)])
    const before = write({ ...base, ...more }, [...roots, "extra"])
    expect(changedDependencies(before, write(base, roots), declare(roots))).toEqual([change("extra", ["extra"])])
  })
  it("gives all for a change that no dependency explains", () => {
    expect(compare({ stray: { version: "1.0.0" } })).toBe("all")
    expect(changedDependencies(undefined, write(base, roots), declare(roots))).toBe("all")
  })
  it("sees no change in another format", () => {
    for (const other of Object.values(formats))
      expect(changedDependencies(write(base, roots), other(base, roots), declare(roots))).toEqual([])
  })
})

it("follows pnpm's peers, patches and workspaces in a file of two documents", () => {
  const lock = ({ peer = "1.0.0", ts = "5.0.0", patch = "a" }) =>
    outlineLockfile(
      "pnpm-lock.yaml",
      `---
lockfileVersion: '9.0'
importers: {.: {configDependencies: {}}}
---
lockfileVersion: '9.0'
patchedDependencies: {ui@1.0.0: {hash: ${patch}}}
importers:
  web: {dependencies: {ui: {version: 1.0.0(peer@${peer})}, lib: {version: 'link:../lib'}}}
packages:
  ui@1.0.0: {peerDependencies: {peer: '*', typescript: '*'}, peerDependenciesMeta: {typescript: {optional: true}}}
snapshots:
  ui@1.0.0(peer@${peer}): {dependencies: {peer: ${peer}}, optionalDependencies: {typescript: ${ts}}}
  peer@${peer}: {}
  typescript@${ts}: {}`
    )
  const compare = (edit: Parameters<typeof lock>[0]) => changedDependencies(lock({}), lock(edit), new Map())
  expect(compare({ peer: "2.0.0" })).toEqual([change("ui", ["peer"], false, "web")])
  expect(compare({ patch: "b" })).toEqual([change("ui", ["ui"], false, "web")])
  expect(compare({ ts: "5.1.0" })).toEqual([])
})

it("resolves npm's nested copies and keeps tokens out of the outline", () => {
  const lock = (commit: string) => {
    const packages = {
      "": { dependencies: { a: "*" } },
      web: { dependencies: { a: "*" } },
      "node_modules/a": { version: "1.0.0" },
      "web/node_modules/a": { version: "1.0.0", resolved: `git+https://hunter2@example.com/a#${commit}` }
    }
    return outlineLockfile("package-lock.json", JSON.stringify({ lockfileVersion: 2, packages }))
  }
  expect(changedDependencies(lock("1"), lock("2"), new Map())).toEqual([change("a", ["a"], false, "web")])
  expect(JSON.stringify(lock("1"))).not.toContain("hunter2")
})

it.each(["web/package-lock.json", "pnpm-lock.yaml", "yarn.lock"])("throws on a broken %s", (name) => {
  expect(isLockfile(name)).toBe(true)
  expect(() => outlineLockfile(name, "<<<<<<< HEAD\n")).toThrow()
})

it("sees no change when npm only hoists a package", () => {
  const lock = (folder: string) => {
    const packages = {
      "": { dependencies: { a: "*" } },
      "node_modules/a": { version: "1", dependencies: { b: "*" } },
      [folder]: { version: "1" }
    }
    return outlineLockfile("package-lock.json", JSON.stringify({ lockfileVersion: 3, packages }))
  }
  expect(changedDependencies(lock("node_modules/a/node_modules/b"), lock("node_modules/b"), new Map())).toEqual([])
})
