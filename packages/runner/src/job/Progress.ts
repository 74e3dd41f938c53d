import type { Secrets } from "@vera/catalog/inside"
import { type Job, type Outcome, type PlannedTest, type RunEvent, VeraError } from "@vera/core"
import { append } from "@vera/core/plain"
import { noChromium } from "../browser/findChromium.ts"
import { Facts, pageChannels } from "../channel/Facts.ts"
import type { OnMessage } from "../channel/listen.ts"
import type { Attempt, PlannedRun } from "../channel/Message.ts"
import type { SeenUse } from "../inside/elements/ElementRecorder.ts"
import { locatorUses } from "../recording/locatorUses.ts"
import { recordingSetting } from "../recording/recordingSetting.ts"
import { symptomsOf } from "../recording/symptomsOf.ts"
import { reachedOrigins, toRecording } from "../recording/toRecording.ts"
import { maskPrinted } from "../secrets/maskPrinted.ts"
import type { ServerLogs } from "../server/ServerLogs.ts"
import { didRun, isLastAttempt, judge, plainText } from "./judge.ts"
import type { Ending } from "./launchPlaywright.ts"
import { setupProjects } from "./projectNeeds.ts"
import { shareFailure } from "./shareFailure.ts"

/** One test in one project. */
interface Entry {
  readonly test: PlannedTest
  readonly runs: Array<readonly [PlannedRun, Array<Attempt>]>
  readonly facts: Facts
  /** How many attempts have delivered their facts. */
  reports: number
  /** Of the attempt that reported last. */
  uses?: ReadonlyArray<SeenUse> | undefined
  isStarted?: boolean
  isRecorded?: boolean
  outcome?: Outcome
  /** Knows the secrets that its failure revealed. */
  redactor?: Secrets | undefined
}

export interface Sink {
  readonly emit: (event: RunEvent) => void
  readonly fail: (error: VeraError) => void
}

/** Turns the messages of Playwright's processes into the events of one job. */
export class Progress {
  private readonly job: Job
  private readonly sink: Sink
  private readonly setting: ReturnType<typeof recordingSetting>
  private readonly reached = new Set<string>()
  private readonly entries = new Map<string, Entry>()
  private readonly byKey = new Map<string, { entry: Entry; run: PlannedRun; attempts: Array<Attempt> }>()
  private readonly byProject = new Map<string, Array<Entry>>()
  private readonly globalFacts = new Facts()
  private readonly errors: Array<string> = []
  private readonly recordings: Array<Promise<void>> = []
  /** A worker's facts can overtake the runner's plan, as each has its own connection. */
  private readonly early: Array<Parameters<OnMessage>> = []
  private stage: "starting" | "configured" | "planned" | "ended" = "starting"
  private hasGlobalFacts = false
  private hasVerdicts = false

  constructor(job: Job, secrets: Secrets, serverLogs: ServerLogs, sink: Sink) {
    this.job = job
    this.sink = sink
    this.setting = recordingSetting(job, secrets, serverLogs)
  }

  readonly onMessage: OnMessage = (message, reply) => {
    const { maps, servers } = this.setting
    switch (message.type) {
      case "configured":
        this.stage = "configured"
        for (const origin of message.origins) this.setting.origins.add(origin)
        return
      case "planned":
        return this.plan(message.runs)
      case "began":
        return this.begin(this.byKey.get(message.key)?.entry)
      case "attempted":
        return this.attempt(message.attempt)
      case "error":
        return void this.errors.push(maskPrinted(this.setting.secrets.scope(), plainText(message.message)))
      case "ended":
        this.stage = "ended"
        return
      case "script":
        return maps.add(message.script)
      case "functions":
        return maps.shapes.add(message.script, message.shapes)
      case "facts": {
        if (message.key === undefined) {
          this.globalFacts.addAll(message.facts)
          this.hasGlobalFacts = true
          for (const entry of this.entries.values()) this.recordIfComplete(entry)
          return
        }
        const entry = this.byKey.get(message.key)?.entry
        if (!entry) return void this.early.push([message, reply])
        entry.facts.addAll(message.facts)
        entry.uses = message.uses
        entry.reports++
        return this.recordIfComplete(entry)
      }
      case "flush":
        return void Promise.all([maps.downloaded(), servers.collect()]).then(() =>
          reply({ type: "flushed", id: message.id })
        )
    }
  }

  private plan(runs: ReadonlyArray<PlannedRun>) {
    this.stage = "planned"
    for (const run of runs) {
      const name = `${run.project}\n${run.id}`
      let entry = this.entries.get(name)
      if (!entry) {
        const test = { id: run.id, variant: { suite: this.job.suite.config, project: run.project } }
        entry = { test, runs: [], facts: new Facts(), reports: 0 }
        this.entries.set(name, entry)
        append(this.byProject, run.project, entry)
      }
      const attempts: Array<Attempt> = []
      entry.runs.push([run, attempts])
      this.byKey.set(run.key, { entry, run, attempts })
    }
    // An empty plan may stand for a run that could not start, which only its end tells.
    if (runs.length > 0) this.sink.emit({ _tag: "Planned", tests: [...this.entries.values()].map((it) => it.test) })
    for (const delivery of this.early.splice(0)) this.onMessage(...delivery)
  }

  private begin(entry: Entry | undefined) {
    if (!entry || entry.isStarted) return
    entry.isStarted = true
    this.sink.emit({ _tag: "Started", ...entry.test })
  }

  private attempt(attempt: Attempt) {
    const known = this.byKey.get(attempt.key)
    if (!known) return
    known.attempts.push(attempt)
    const isOver = known.entry.runs.every(([run, attempts]) => attempts.some((it) => isLastAttempt(run, it)))
    if (isOver) this.finish(known.entry)
  }

  private finish(entry: Entry) {
    if (entry.outcome) return
    const { message, ...outcome } = judge(entry.runs)
    if (outcome.status === "error" && message?.startsWith(noChromium) && !this.hasVerdicts)
      return this.sink.fail(new VeraError({ code: "browser_missing", message }))
    this.hasVerdicts ||= ["passed", "failed", "flaky"].includes(outcome.status)
    const attempts = entry.runs.flatMap(([, it]) => it)
    entry.redactor = this.setting.secrets.scope()
    const { artifacts, ...told } = shareFailure(message, attempts, entry.redactor, this.job.artifactsDir)
    entry.outcome = { ...outcome, ...told }
    this.sink.emit({ _tag: "Finished", ...entry.test, outcome: entry.outcome, ...(artifacts && { artifacts }) })
    this.recordIfComplete(entry)
  }

  private isComplete(entry: Entry) {
    return entry.reports >= entry.runs.flatMap(([, attempts]) => attempts.filter(didRun)).length
  }

  private recordIfComplete(entry: Entry) {
    if (this.hasGlobalFacts && entry.reports > 0 && this.isComplete(entry)) this.record(entry)
  }

  private record(entry: Entry) {
    const status = entry.outcome?.status
    if (entry.isRecorded || !status || status === "cancelled" || status === "error") return
    if (status === "skipped" && entry.runs.every(([run]) => run.isSkipped || entry.reports === 0)) return
    entry.isRecorded = true
    const { suite } = this.job
    const { project } = entry.test.variant
    const facts = new Facts().addAll(this.globalFacts.toLists())
    const blind = (subject: string) => facts.addGap([...pageChannels, "server"], { kind: "lost-page", subject })
    const setups = setupProjects(suite, project)
    for (const name of setups)
      if (!this.byProject.has(name) && suite.tests.some((test) => test.projects.includes(name)))
        blind(`project ${name}`)
    for (const it of [entry, ...setups.flatMap((name) => this.byProject.get(name) ?? [])]) {
      facts.addAll(it.facts.toLists())
      if (!this.isComplete(it) || !this.hasGlobalFacts) blind("a Playwright process that died")
    }
    const browser = suite.projects.find(({ name }) => name === project)?.browser ?? "chromium"
    if (browser !== "chromium") facts.addGap(pageChannels, { kind: "other-browser", subject: browser })

    for (const url of reachedOrigins(facts, this.setting.isApp)) {
      if (!this.reached.has(url)) this.sink.emit({ _tag: "Reached", url })
      this.reached.add(url)
    }
    // What went wrong in a setup project, or while the app started, says nothing of this test.
    const symptoms = symptomsOf(entry.facts, entry.redactor ?? this.setting.secrets)
    const elements = entry.uses && locatorUses(entry.uses, this.job.root, entry.redactor ?? this.setting.secrets)
    entry.redactor = undefined
    entry.uses = undefined
    this.recordings.push(
      toRecording(facts, this.setting).then((recording) =>
        this.sink.emit({ _tag: "Recorded", ...entry.test, recording: { ...recording, symptoms, elements } })
      )
    )
  }

  /** Why no test could run, where that is something for the user to mend. */
  private startFailure({ code, output }: Ending): VeraError | undefined {
    const { config } = this.job.suite
    const printed = plainText(output).split("\n").filter(Boolean).slice(-15).join("\n")
    const find = (pattern: RegExp) => this.errors.find((error) => pattern.test(error))
    const fail = (errorCode: VeraError["code"], message: string) => new VeraError({ code: errorCode, message })
    const webServer = find(/(config|\])\.webServer/)
    if (webServer) {
      const said = plainText(output)
        .match(/^.*\[WebServer\].*$/gm)
        ?.map((line) => line.replace(/^.*?\[WebServer\] ?/, ""))
      const advice = `The app did not start. Check that the webServer command in ${config} works by itself.`
      return fail(
        "app_did_not_start",
        [advice, webServer, plainText(said?.join("\n") ?? "").slice(-2000)].join("\n").trim()
      )
    }
    const browser = find(new RegExp(noChromium))
    if (browser) return fail("browser_missing", browser.slice(browser.indexOf(noChromium)))
    if (find(/No tests found/) && this.errors.length === 1)
      return fail("no_tests", `Playwright found no tests in ${config}. Check the filters that were passed to it.`)
    const usage = /^error: .*|Project\(s\) .* not found.*/m.exec([printed, ...this.errors].join("\n"))?.[0]
    if (usage) return fail("usage", `Playwright refused its arguments. See "npx playwright test --help".\n${usage}`)
    if ((this.stage !== "starting" && this.stage !== "configured") || this.errors.length > 0 || code !== 1)
      return undefined
    const advice = `Playwright cannot load ${config}. Mend it until "playwright test --list" works.`
    return fail("playwright_config_invalid", `${advice}\n${printed}`)
  }

  /** Emits all that remains once Playwright has exited. */
  async conclude(ending: Ending): Promise<void> {
    if (this.entries.size === 0) {
      const failure = this.startFailure(ending)
      if (failure) return this.sink.fail(failure)
      this.sink.emit({ _tag: "Planned", tests: [] })
    }
    const entries = [...this.entries.values()]
    for (const entry of entries) this.finish(entry)
    for (const entry of entries) this.record(entry)
    this.setting.servers.conclude([this.globalFacts, ...entries.map((entry) => entry.facts)])
    await Promise.all(this.recordings)

    const problems = new Set(this.errors)
    const how = ending.signal ? `was killed by ${ending.signal}` : `exited with code ${ending.code}`
    const isExplained = problems.size > 0 || entries.some(({ outcome }) => /failed|error/.test(outcome?.status ?? ""))
    if (this.stage !== "ended" || ending.signal) problems.add(`Playwright ${how} before the run was over.`)
    else if (ending.code !== 0 && !isExplained)
      problems.add(`Playwright ${how} though no test failed. A reporter or an option may have failed the run.`)
    for (const message of problems) this.sink.emit({ _tag: "Problem", message })
  }
}
