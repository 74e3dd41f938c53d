import {
  type Footprint,
  type FootprintMap,
  type Outcome,
  type PlannedTest,
  plannedKey,
  type Recording,
  type RunEvent,
  type Symptoms,
  type TestResult
} from "@vera/core"
import type { StepRun } from "@vera/core/steps"
import {
  conditionsOf,
  type Freshness,
  listTests,
  mapBuilder,
  mergeMaps,
  recordingReader,
  type Workspace
} from "@vera/impact"
import { marksOf } from "../triage/marks.ts"
import { foundNoApp } from "./judgeResults.ts"

/** Gathers the events of a run into results and footprints. */
export class RunLog {
  readonly problems: Array<string> = []
  readonly urls = new Set<string>()
  readonly freshness = new Map<string, Freshness>()
  /** The scripts without a source map that each suite's tests loaded. */
  readonly unmapped = new Map<string, Set<string>>()
  readonly unrecordedServers = new Set<string>()
  /** By test, of those that failed or were flaky. */
  readonly symptoms = new Map<string, Symptoms>()
  readonly tests: ReturnType<typeof listTests>
  builtAtMs = 0
  private readonly outcomes = new Map<string, PlannedTest & { outcome?: Outcome; run?: StepRun }>()
  private readonly recorded = new Set<string>()
  private readonly footprints = mapBuilder()
  private readonly read: ReturnType<typeof recordingReader>

  /** @param isFresh The run starts the map anew, and takes nothing from earlier footprints. */
  constructor(
    private readonly workspace: Workspace,
    isFresh: boolean
  ) {
    this.tests = listTests(workspace.suites)
    this.read = recordingReader(workspace.outlines, isFresh ? undefined : workspace.evidence)
  }

  async add(event: RunEvent): Promise<void> {
    if (event._tag === "Planned") for (const test of event.tests) this.outcomes.set(plannedKey(test), test)
    else if (event._tag === "Finished") this.outcomes.set(plannedKey(event), event)
    else if (event._tag === "Recorded") await this.record(event, event.recording)
    else if (event._tag === "Reached") this.urls.add(event.url)
    else if (event._tag === "Problem") this.problems.push(`Outside any test: ${event.message}`)
  }

  get foundNoApp(): boolean {
    return foundNoApp(
      this.urls.size,
      [...this.outcomes.values()].flatMap(({ outcome }) => outcome ?? [])
    )
  }

  get hasResults(): boolean {
    return [...this.outcomes.values()].some(
      ({ outcome }) => outcome && outcome.status !== "error" && outcome.status !== "cancelled"
    )
  }

  hasPassed(test: PlannedTest): boolean {
    return this.outcomes.get(plannedKey(test))?.outcome?.status === "passed"
  }

  /** By test, the outcome of each variant that was planned. */
  variants(whyNotRun: string): Map<string, TestResult["variants"]> {
    const byTest = new Map<string, TestResult["variants"]>()
    for (const { id, variant, outcome } of this.outcomes.values())
      byTest.set(id, [
        ...(byTest.get(id) ?? []),
        { ...variant, ...(outcome ?? { status: "cancelled", durationMs: 0, message: whyNotRun }) }
      ])
    return byTest
  }

  /**
   * The run's footprints. A test that failed or was skipped with nothing recorded gets a blind one, which keeps its
   * status. With `failuresOnly`, passes are left out: they were against the wrong app.
   */
  toMap(failuresOnly: boolean): FootprintMap {
    for (const [key, test] of this.outcomes)
      if (!this.recorded.has(key) && (test.outcome?.status === "failed" || test.outcome?.status === "skipped"))
        this.keep(test, {})
    return mergeMaps([this.footprints.build()], (row) => !failuresOnly || row.status === "failed")
  }

  private async record(test: PlannedTest, recording: Recording) {
    const { outcome, run } = this.outcomes.get(plannedKey(test)) ?? {}
    const status = outcome?.status
    if (status !== "passed" && status !== "flaky" && status !== "failed") return
    const { channels, freshness } = await this.read(recording)
    for (const [path, state] of freshness)
      if (state === "stale" || (this.freshness.get(path) ?? "unknown") === "unknown") this.freshness.set(path, state)
    // A bundler can rewrite a page or a style sheet and leave the scripts untouched.
    for (const { builtAtMs } of recording.browser.loaded)
      if (builtAtMs) this.builtAtMs = Math.max(this.builtAtMs, builtAtMs, recording.modifiedAtMs)
    const { suite } = test.variant
    for (const { kind, subject } of [...recording.browser.gaps, ...recording.server.gaps])
      if (kind === "no-source-map")
        this.unmapped.set(suite, (this.unmapped.get(suite) ?? new Set<string>()).add(subject))
      else if (kind === "unrecorded-server") this.unrecordedServers.add(subject)
    const { symptoms, elements } = recording
    const marks = marksOf(symptoms, status === "passed" ? undefined : { message: outcome?.message, run })
    const hasSymptoms = symptoms.pageErrors.length + symptoms.failedRequests.length > 0
    if (hasSymptoms && (status === "failed" || (status === "flaky" && !this.symptoms.has(test.id))))
      this.symptoms.set(test.id, symptoms)
    this.keep(test, {
      ...channels,
      // A single-page app goes to most of its pages without a request.
      pages: new Map((elements ?? run?.touches?.elements ?? []).flatMap(({ url }) => (url ? [[url, []]] : []))),
      ...(marks.length > 0 && { symptoms: new Map(marks.map((it) => [it, []])) })
    })
  }

  private keep(test: PlannedTest, channels: Footprint["channels"]) {
    const { outcome } = this.outcomes.get(plannedKey(test)) ?? {}
    const { tree, files } = this.workspace.snapshot
    const file = this.tests.get(test.id)?.test.file
    if (!outcome || !file) return
    const { status, durationMs } = outcome
    this.recorded.add(plannedKey(test))
    this.footprints.add({
      test: test.id,
      ...test.variant,
      revision: files.get(file) ?? "",
      conditions: conditionsOf(this.workspace, test.variant.suite),
      status,
      durationMs,
      recordedAtMs: Date.now(),
      tree,
      channels
    })
  }
}
