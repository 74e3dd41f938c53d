import type { Suite, TestCase } from "@playwright/test/reporter"
import { identify } from "@vera/catalog/inside"
import { onAssign } from "./onAssign.ts"

/** The tests of a job, written to a file because a command line is too short for them. */
export interface Selection {
  /** In the order to start them. */
  readonly ids: ReadonlyArray<string>
  /** Playwright's own filters for the spec files that hold them. */
  readonly fileFilters: ReadonlyArray<string>
  /** For each project, the set-up and teardown projects that run in full when any of its tests does. */
  readonly needs: Readonly<Record<string, ReadonlyArray<string>>>
}

interface Tree extends Suite {
  _entries: Array<Tree | TestCase>
}

interface TestGroup {
  readonly workerHash: string
  readonly tests: ReadonlyArray<TestCase>
}

interface TestRun {
  readonly phases?: ReadonlyArray<{ readonly projects: Array<{ readonly testGroups: Array<TestGroup> }> }>
}

const keep = (suite: Tree, isKept: (test: TestCase) => boolean): boolean => {
  suite._entries = suite._entries.filter((entry) => ("_entries" in entry ? keep(entry, isKept) : isKept(entry)))
  return suite._entries.length > 0
}

const sortBy = <A>(items: Array<A>, rank: (item: A) => number) => {
  const ranks = new Map(items.map((item) => [item, rank(item)]))
  items.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0))
}

/** Narrows the run to `selection`. The returned function orders it, once Playwright has formed its groups. */
export const applySelection = (root: string, { ids, needs }: Selection): (() => void) => {
  const ranks = new Map(ids.map((id, rank) => [id, rank]))
  const rankOf = (test: TestCase) => ranks.get(identify(root, test).id) ?? ids.length
  const isSelected = (test: TestCase) => rankOf(test) < ids.length
  let run: TestRun | undefined

  onAssign<Tree, TestRun>(
    "rootSuite",
    (value) => value._entries,
    (suite, owner) => {
      run = owner
      const active = suite.suites.filter((project) => project.allTests().some(isSelected))
      const whole = new Set(active.flatMap((project) => needs[project.title] ?? []))
      // A needed project stays even when it is empty, as those that depend on it wait for it.
      suite._entries = suite._entries.filter((project) => whole.has(project.title) || keep(project as Tree, isSelected))
    }
  )

  const groupRank = (group: TestGroup) => group.tests.reduce((best, test) => Math.min(best, rankOf(test)), ids.length)
  return () => {
    for (const { projects } of run?.phases ?? []) {
      for (const { testGroups } of projects) {
        sortBy(testGroups, groupRank)
        // Groups that can share a worker stay together, as each switch starts a new worker and browser.
        const hashes = [...new Set(testGroups.map((group) => group.workerHash))]
        sortBy(testGroups, (group) => hashes.indexOf(group.workerHash))
      }
      sortBy(projects, ({ testGroups: [first] }) => (first ? groupRank(first) : ids.length))
    }
  }
}
