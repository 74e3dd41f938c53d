import { expect, it } from "vitest"
import { changedManifest } from "../../src/packages/changedManifest.ts"
import { outlineManifest } from "../../src/packages/outlineManifest.ts"
import { packageRole } from "../../src/packages/packageRole.ts"

const outline = (manifest: object) => outlineManifest(JSON.stringify(manifest))

it("reports only what can affect a build or run", () => {
  const before = {
    version: "1",
    description: "a",
    dependencies: { a: "1", b: "1" },
    scripts: { x: "1", y: "1" },
    browser: { a: 1, b: 2 },
    exports: { a: "1", b: "2" }
  }
  const after = {
    version: "2",
    prettier: {},
    devDependencies: { a: "1", b: "2", c: "1" },
    scripts: { x: "1", y: "2" },
    browser: { b: 2, a: 1 },
    exports: { b: "2", a: "1" }
  }
  expect(changedManifest(outline(before), outline(after))).toEqual({
    dependencies: ["b", "c"],
    scripts: ["y"],
    fields: ["exports", "version"]
  })
})

it("lists the files and scripts that a script uses, without its secrets", () => {
  const start = 'KEY=hunter2/x node --env-file=.env "my app/é.js" && npm run db && run-p build:*'
  const found = outline({
    dependencies: { a: "https://hunter2@example.com/a.tgz" },
    scripts: { start, prestart: "", db: "", "build:css": "", lint: "" }
  })
  expect(found.scripts.start?.files).toEqual(expect.arrayContaining([".env", "my app/é.js"]))
  expect(found.scripts.start?.calls).toEqual(["prestart", "db", "build:css"])
  expect(JSON.stringify(found)).not.toContain("hunter2")
})

it.each([
  ["inert", "eslint eslint-plugin-playwright @types/node vitest babel-jest husky @changesets/cli"],
  ["global", "vite @vitejs/plugin-vue css-loader typescript tailwindcss next @playwright/test"],
  ["library", "react mime-types @babel/runtime next-auth lodash"]
])("knows %s packages", (role, names) => {
  for (const name of names.split(" ")) expect([name, packageRole(name)]).toEqual([name, role])
})
