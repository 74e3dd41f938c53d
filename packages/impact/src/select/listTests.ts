import type { Project, Suite, TestCase, Variant } from "@vera/core"
import { closure } from "@vera/core/plain"

/** A project of a suite, with the tests that must run around it. */
export interface Setting extends Variant {
  readonly browser: Project["browser"]
  /** The tests of its setup projects, at any depth. */
  readonly setup: ReadonlyArray<TestCase>
  readonly teardown: ReadonlyArray<TestCase>
}

export interface ListedTest {
  readonly test: TestCase
  readonly variants: ReadonlyArray<Setting>
}

/** The tests of all suites by id. A spec that two configs hold is one test with the variants of both. */
export const listTests = (suites: ReadonlyArray<Suite>): Map<string, ListedTest> => {
  const listed = new Map<string, ListedTest>()
  for (const suite of suites) {
    const projects = new Map(suite.projects.map((project) => [project.name, project]))
    const testsOf = (names: ReadonlySet<string>) =>
      suite.tests.filter((test) => test.projects.some((name) => names.has(name)))
    const settings = suite.projects.map(({ name, browser, dependencies }): Setting => {
      const before = closure(dependencies, (it) => projects.get(it)?.dependencies ?? [])
      const after = new Set([name, ...before].flatMap((it) => projects.get(it)?.teardown ?? []))
      return { suite: suite.config, project: name, browser, setup: testsOf(before), teardown: testsOf(after) }
    })
    for (const test of suite.tests) {
      const variants = settings.filter((setting) => test.projects.includes(setting.project))
      listed.set(test.id, { test, variants: [...(listed.get(test.id)?.variants ?? []), ...variants] })
    }
  }
  return listed
}
