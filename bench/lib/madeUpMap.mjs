import { packMap } from "@vera/impact"

export const range = (length) => Array.from({ length }, (_, at) => at)
export const pathOf = (file) => `src/area${file % 20}/part${file % 7}/file${file}.ts`

/** The footprints of `tests` tests, each of which ran functions in 60 files and made two requests. */
export const madeUpMap = (tests, commit) => {
  const [files, pages] = [Math.ceil(tests / 2.5), Math.ceil(tests / 10)]
  const ranIn = (test, at) => [
    pathOf((at < 10 ? at : test * 3 + at * 37) % Math.ceil(files * 0.9)),
    [`function${at % 11}`, `function${test % 9}`]
  ]
  const run = { suite: "", project: "", revision: "", status: "passed", durationMs: 900, recordedAtMs: 1 }
  const tree = { commit, dirty: {} }
  return packMap(
    range(tests).map((test) => ({
      ...run,
      test: `steps:${test}`,
      tree,
      channels: {
        browser: new Map(range(60).map((at) => ranIn(test, at))),
        requests: new Map([`/page-${test % pages}`, `/api/thing-${test % 90}`].map((path) => [path, ["GET"]]))
      }
    }))
  )
}
