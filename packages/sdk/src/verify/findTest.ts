import { existsSync, realpathSync } from "node:fs"
import { resolve } from "node:path"
import { listStepSuite, repositoryPath, withoutExtension } from "@vera/catalog"
import { suggestNames, type TestCase, testName, VeraError } from "@vera/core"
import type { Home } from "@vera/impact"
import * as Effect from "effect/Effect"

/** A file's repository path, as a user typed it in `cwd`. */
export const typedPath = (root: string, cwd: string, typed: string): string => {
  const absolute = resolve(cwd, typed.replaceAll("\\", "/"))
  return repositoryPath(root, existsSync(absolute) ? realpathSync.native(absolute) : absolute)
}

/** The one saved step test that has this id, file or name. Other files that cannot be read do not stand in its way. */
export const findTest = (root: string, cwd: string, homes: ReadonlyArray<Home>, wanted: string) =>
  Effect.gen(function* () {
    const listings = yield* Effect.promise(() =>
      Promise.all(homes.map(async (home) => ({ home, ...(await listStepSuite(root, home)) })))
    )
    const all = listings.flatMap(({ home, suite }) => suite.tests.map((test) => ({ home, test })))
    const unreadable = listings.flatMap((it) => [...it.unreadable])
    const path = typedPath(root, cwd, wanted)
    const fold = (text: string) => text.normalize().trim().toLowerCase()
    const isNamed = (file: string) => [file, withoutExtension(file)].some((it) => `/${it}`.endsWith(`/${wanted}`))
    const ways: ReadonlyArray<(test: TestCase) => boolean> = [
      ({ id, file }) => id === wanted || file === path,
      (test) => testName(test) === wanted,
      (test) => fold(testName(test)) === fold(wanted) || isNamed(test.file)
    ]
    const [found, ...rivals] = ways.map((way) => all.filter((it) => way(it.test))).find((it) => it.length > 0) ?? []
    if (found && rivals.length === 0) return found
    if (found) {
      const files = [found, ...rivals].map((it) => it.test.file).join(", ")
      return yield* new VeraError({
        code: "usage",
        message: `Several tests fit "${wanted}". Give one's file: ${files}.`
      })
    }
    const own = unreadable.find(([file]) => file === path || isNamed(file))
    if (own) return yield* new VeraError({ code: "steps_invalid", message: own[1].join("\n") })
    const advice = suggestNames(
      wanted,
      all.map((it) => testName(it.test)),
      'There is none in .vera/tests. Give steps with --steps, or run a Playwright spec with "vera-agent test".'
    )
    const hidden = unreadable.length > 0 ? ["It may be in a file that cannot be read:"] : []
    const lines = [...hidden, ...unreadable.flatMap(([, problems]) => problems).slice(0, 20)]
    const message = [`There is no step test "${wanted}". ${advice}`, ...lines].join("\n")
    return yield* new VeraError({ code: "test_not_found", message })
  })
