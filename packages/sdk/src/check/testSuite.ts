import { posix } from "node:path"
import { repositoryPath } from "@vera/catalog"
import { type Report, type TestCase, VeraError } from "@vera/core"
import { addNeeded, headOf, listTests, projectFilter, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import { noSelection } from "../report/noSelection.ts"
import type { RunOptions, RunReport } from "../run/runTests.ts"
import { TestRunner } from "../run/TestRunner.ts"
import { emptyShard, planShard, type ShardOptions } from "../shard/planShard.ts"
import { withTriage } from "../triage/withTriage.ts"

export interface TestOptions extends RunOptions, ShardOptions {
  /** Each is part of a test's path or title, a `@tag`, or `file:line`. A test runs if any of them fits. */
  readonly filters?: ReadonlyArray<string> | undefined
}

const copiesNote =
  'Step tests that were imported from Playwright tests that run here are not run as well. Run them with "--only steps".'

/** Whether a filter names a test: by its id, by part of its path or title, by a tag, or by `file:line`. */
export const fits = ({ root, cwd }: Workspace, filter: string, { id, file, line, titlePath, tags }: TestCase) => {
  const [, place = "", at] = /^(.*?)(?::(\d+))?(?::\d+)?$/s.exec(filter.replaceAll("\\", "/")) ?? []
  const isInPlace = [place, posix.join(repositoryPath(root, cwd), place)].some((it) =>
    file.toLowerCase().includes(it.toLowerCase())
  )
  const titles = [titlePath.join(" "), titlePath.join(" › ")].join("\n").toLowerCase()
  return (
    id === filter ||
    (isInPlace && (!at || line === Number(at))) ||
    titles.includes(filter.toLowerCase()) ||
    tags.some((tag) => `@${tag}` === filter)
  )
}

/** Runs the suite, or the part of it that the filters name, and records the footprints. */
export const testSuite = (workspace: Workspace, options: TestOptions) =>
  Effect.gen(function* () {
    const { filters = [] } = options
    const all = listTests(workspace.suites)
    const named = [...all.values()].filter(({ test }) => filters.some((filter) => fits(workspace, filter, test)))
    const unmatched = filters.filter((filter) => !named.some(({ test }) => fits(workspace, filter, test)))
    if (unmatched.length > 0)
      return yield* new VeraError({
        code: "no_tests",
        message: workspace.copies.some((test) => unmatched.some((filter) => fits(workspace, filter, test)))
          ? copiesNote
          : `No test has "${unmatched.join('" or "')}" in its path, title or tags.`
      })
    const chosen = addNeeded(all, new Map(named.map(({ test }) => [test.id, []])))
    const isWanted = projectFilter(workspace.playwrightArgs)
    const whole = [...all.values()].filter(
      ({ test, variants }) => test.kind === "steps" || variants.some((it) => isWanted(it.project))
    )
    const asked = filters.length > 0 ? [...chosen.keys()] : whole.map((it) => it.test.id)
    const { tests, shard } = planShard(workspace, options, filters, asked, workspace.evidence.durationsMs())
    const run: RunReport =
      tests.length === 0 && shard?.planned.length
        ? { head: headOf(workspace.snapshot), results: [], warnings: [], exitCode: 0, exitReason: emptyShard }
        : yield* (yield* TestRunner).run(
            workspace,
            { tests: filters.length > 0 || shard ? tests : undefined, changed: [] },
            options
          )
    const report: Report = {
      ...noSelection,
      environment: workspace.environmentName,
      totalTests: all.size,
      ...run,
      shard,
      warnings: [
        ...workspace.warnings,
        ...run.warnings,
        ...(workspace.copies.length > 0 && filters.length === 0 ? [copiesNote] : [])
      ]
    }
    return yield* withTriage(workspace, report)
  })
