import { stepFilesIn } from "@vera/catalog"
import { StepLibrary } from "@vera/catalog/steps"
import { testName, type VeraError } from "@vera/core"
import { count } from "@vera/core/plain"
import { walkSteps } from "@vera/core/steps"
import { type Home, listTests, loadWorkspace, localStores, openCheckout, type WorkspaceOptions } from "@vera/impact"
import { positionsIn } from "@vera/impact/maps"
import type { TestUse } from "@vera/radar"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { fileRepairStore } from "../repair/FileRepairStore.ts"

export interface TestUses {
  readonly tests: ReadonlyArray<TestUse>
  readonly warnings: ReadonlyArray<string>
  /** That of a Playwright project. */
  readonly baseUrl?: string | undefined
}

/** By file, what step tests say of themselves without ever having run. */
const written = (root: string, home: Home) => {
  const library = new StepLibrary(root, home.folder)
  const { baseUrl = "http://app" } = home.environment
  const uses = stepFilesIn(root, home.folder, "tests").flatMap((file) => {
    const test = Either.getOrUndefined(library.load({ file }, () => []))?.test
    if (!test || test.skip !== undefined) return []
    // A variable in a path is most likely an id.
    const urls = walkSteps(test).flatMap(({ step }) =>
      step.action === "goto" ? (URL.parse(step.url.replace(/(?<=\/)\{\{.*?\}\}/g, "*"), baseUrl)?.href ?? []) : []
    )
    return [[file, { id: file, name: test.name, rules: test.rules, urls, touched: [] }] as const]
  })
  return new Map<string, TestUse>(uses)
}

const recorded = Effect.fnUntraced(function* (options: WorkspaceOptions, steps: ReadonlyMap<string, TestUse>) {
  const checkout = yield* openCheckout(options)
  const { suites, evidence } = yield* Effect.provide(loadWorkspace(checkout), localStores(checkout, options))
  const asked = new Map<string | undefined, Set<string>>()
  for (const path of evidence.subjects("requests"))
    for (const position of positionsIn(evidence.used("requests", path, "GET"))) {
      const id = evidence.rows[position]?.test
      asked.set(id, (asked.get(id) ?? new Set<string>()).add(path))
    }
  const store = fileRepairStore(checkout.root)
  const all = Array.from(listTests(suites).values(), ({ test }) => test).filter((it) => !it.isSkipped)
  const tests = yield* Effect.forEach(all, (test) =>
    Effect.map(store.touches(test.id), (touches): TestUse => {
      const rules = test.tags.flatMap((tag) => /^rule:(.+)/.exec(tag)?.[1] ?? [])
      const urls = [...(steps.get(test.file)?.urls ?? []), ...(asked.get(test.id) ?? [])]
      return { id: test.id, name: testName(test), rules, urls, touched: touches?.elements ?? [] }
    })
  )
  const unknown = all.filter((it) => it.kind === "playwright" && !asked.has(it.id)).length
  const warning = `Vera does not know the pages of ${count(unknown, "Playwright test")}. Run "vera-agent test" to record them.`
  const baseUrl = suites.flatMap((it) => it.projects).find((it) => it.baseUrl)?.baseUrl
  return { tests, warnings: unknown > 0 ? [warning] : [], baseUrl }
})

/** The pages and elements that the project's tests use. Where there is no git or no test, it knows less, and goes on. */
export const readTestUses = (root: string, home: Home, options: WorkspaceOptions): Effect.Effect<TestUses> =>
  Effect.suspend(() => {
    const steps = written(root, home)
    return Effect.catchAll(recorded(options, steps), ({ code, message }: VeraError) => {
      const isExpected = /^(no_tests|not_a_repository|no_commits)$/.test(code)
      const warnings = isExpected ? [] : [`Only the step tests' own URLs are known. ${message}`]
      return Effect.succeed({ tests: [...steps.values()], warnings })
    })
  })
