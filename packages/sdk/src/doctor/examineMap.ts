import type { VeraError } from "@vera/core"
import { count } from "@vera/core/plain"
import { analyse, type Workspace } from "@vera/impact"
import { newestRows } from "@vera/impact/maps"
import { sourceMapAdvice } from "@vera/runner"
import * as Effect from "effect/Effect"
import { type Finding, ok, warning } from "./Diagnosis.ts"

/** Judged by the newest footprints, since only a run shows what the app serves. */
export const examineSourceMaps = ({ root, snapshot, evidence, suites }: Workspace): Array<Finding> => {
  const known = new Set(suites.flatMap((suite) => suite.tests.map((test) => test.id)))
  const newest = newestRows(evidence.rows.filter((row) => known.has(row.test) && row.channels.includes("browser")))
  if (newest.length === 0) return [warning("source maps", 'Unknown until a run is recorded. Run "vera-agent test".')]
  const withGap = (kind: string) => {
    const rows = evidence.used("gaps", "browser", kind) | evidence.used("gaps", "server", kind)
    return newest.filter(({ position }) => (rows >> BigInt(position)) & 1n)
  }
  const testsOf = (rows: typeof newest) => count(new Set(rows.map((row) => row.test)).size, "test")
  const [unmapped, unrecorded] = [withGap("no-source-map"), withGap("unrecorded-server")]
  const advice = (suite: string) => sourceMapAdvice(root, new Set(snapshot.files.keys()), suite)
  return [
    unmapped[0]
      ? warning(
          "source maps",
          `${testsOf(unmapped)} loaded a script with none, so any change to the app selects them. ${advice(unmapped[0].suite)}`
        )
      : ok("source maps", "Every recorded script led back to its source."),
    ...(unrecorded.length > 0
      ? [
          warning(
            "map",
            `${testsOf(unrecorded)} used a server that was not recorded, so changes to it select more tests. Have Playwright's webServer or an environment's "start" launch it, if it is Node.`
          )
        ]
      : [])
  ]
}

export const examineFreshness = (workspace: Workspace): Effect.Effect<Array<Finding>, VeraError> =>
  Effect.map(analyse(workspace, { files: [] }), ({ footprints, totalTests, warnings }) => {
    const { fresh = 0, stale = 0, missing = 0 } = footprints ?? {}
    const share = `${fresh} of ${count(totalTests, "test")} with a fresh footprint`
    return [
      ...warnings.map((message) => warning("map", message)),
      fresh === totalTests
        ? ok("map", `${share}.`)
        : warning(
            "map",
            `${share}; ${stale} stale and ${missing} with none, which every check selects. Run "vera-agent ${fresh + stale > 0 ? "check --run" : "test"}".`
          )
    ]
  })
