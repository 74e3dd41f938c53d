import {
  Executor,
  type Outcome,
  type PlannedTest,
  plannedKey,
  type SurveyedUse,
  type Symptoms,
  type TestCase
} from "@vera/core"
import { addNeeded, listTests } from "@vera/impact"
import type { Overlay } from "@vera/impact/source"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { RepairSetting } from "../Repairer.ts"

/** One run of one variant of a test. Its sites are those of the files on the disk. */
export interface Trial {
  readonly outcome: Outcome
  readonly uses: ReadonlyArray<SurveyedUse>
  readonly symptoms: Symptoms
  /** Those of the app. */
  readonly origins: ReadonlyArray<string>
}

/** The tests, with those that must run for them to run. */
export const withNeeded = (tests: ReturnType<typeof listTests>, ids: ReadonlyArray<string>): Array<TestCase> =>
  [...addNeeded(tests, new Map(ids.map((id) => [id, []]))).keys()].flatMap((id) => tests.get(id)?.test ?? [])

/** Runs tests with an overlay in place of the user's files. It leaves no footprint and no history. */
export const runTrials = (
  { workspace, workers }: RepairSetting,
  wanted: ReadonlyArray<PlannedTest>,
  overlay: Overlay
) =>
  Effect.gen(function* () {
    const { root, snapshot, environment, playwrightArgs } = workspace
    const executor = yield* Executor
    const trials = new Map<string, Trial>()
    const origins: Array<string> = []
    for (const suite of workspace.suites) {
      const own = wanted.filter(({ variant }) => variant.suite === suite.config)
      if (own.length === 0) continue
      const projects = new Set(own.flatMap(({ variant }) => variant.project || []))
      // A retry would hide that a repair works only sometimes, and the user's reporters may publish what they hear.
      const args = [
        ...playwrightArgs,
        ...["--retries=0", "--max-failures=0", "--reporter=dot"],
        ...Array.from(projects, (name) => `--project=${name}`),
        ...(workers ? [`--workers=${workers}`] : [])
      ]
      const events = executor.run({
        root,
        files: new Set(snapshot.files.keys()),
        envFiles: [...snapshot.ignored],
        suite,
        tests: withNeeded(
          listTests([suite]),
          own.map(({ id }) => id)
        ),
        args,
        environment,
        trial: overlay.texts,
        onOutput: () => {}
      })
      yield* Stream.runForEach(events, (event) =>
        Effect.sync(() => {
          if (event._tag === "Reached") origins.push(event.url)
          if (event._tag === "Finished")
            trials.set(plannedKey(event), {
              outcome: event.outcome,
              uses: [],
              symptoms: { pageErrors: [], failedRequests: [] },
              origins
            })
          const trial = event._tag === "Recorded" && trials.get(plannedKey(event))
          if (!trial) return
          const { elements = [], symptoms } = event.recording
          const uses = elements.map((use) => ({
            ...use,
            links: use.links.map((link) => ({ ...link, site: link.site && overlay.onDisk(link.site) }))
          }))
          trials.set(plannedKey(event), { ...trial, uses, symptoms })
        })
      )
    }
    return trials
  })
