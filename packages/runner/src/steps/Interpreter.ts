import { VeraError } from "@vera/core"
import {
  asText,
  describeStep,
  type Expectation,
  expandStep,
  expectsPresence,
  groupOf,
  maxSteps,
  type Step,
  type StepOf,
  type StepPath,
  type StepResult,
  seeksEmptyText,
  targetsEmptyText
} from "@vera/core/steps"
import { awaitElement } from "./elements/awaitElement.ts"
import { awaitExpectation } from "./elements/expectation.ts"
import type { Cookies } from "./http/Cookies.ts"
import type { Tabs } from "./page/Tabs.ts"
import { isAction, perform } from "./perform.ts"
import type { StepContext } from "./StepContext.ts"
import { StepFailed } from "./StepFailed.ts"
import type { StepEvent } from "./StepObserver.ts"
import { defaultTimeoutMs, type StepSetting } from "./StepSetting.ts"
import { refuseStrayTestId } from "./target/strayTestId.ts"
import { toLocator } from "./target/toLocator.ts"
import type { Scope } from "./variables/Variables.ts"
import { type Patience, Wait } from "./Wait.ts"

const defaultExpectMs = 5_000
const stallMs = 1_000
/** A step's last look at the page starts as its time runs out. Only the end of the test's own time cuts that short. */
const graceMs = 1_000
/** What a step only looks for or compares with goes nowhere. */
const unsentFields = new Set(["target", "to", "expect", "request", "store"])

/** The step at which a test stopped, and why. */
export class Stopped {
  constructor(
    readonly index: number,
    readonly error: unknown,
    /** With its placeholders filled in, if it came so far. */
    readonly step: Step
  ) {}
}

interface Place {
  readonly scope: Scope
  readonly depth: number
}

/** `Number` would read an empty text or null as 0, and so skip a loop. */
const toNumber = (value: unknown) => Number(asText(value ?? null).trim() || Number.NaN)

const isMet = async (condition: Expectation, context: StepContext) => {
  const failed = await awaitExpectation(condition, context)
  if (failed?.kind === "target-ambiguous" || failed?.kind === "target-unusable") throw failed
  if (failed ? failed.kind === "target-missing" : !expectsPresence(condition))
    await refuseStrayTestId(condition.target, context)
  return !failed
}

/** Runs lists of steps one after another, and keeps their results. */
export class Interpreter {
  readonly results: Array<StepResult> = []
  /** The `soft` steps that failed. */
  readonly passedOver: Array<Stopped> = []
  private readonly startMs = performance.now()
  private clock: Wait

  constructor(
    private readonly setting: StepSetting,
    private readonly tabs: Tabs | undefined,
    private readonly cookies: Cookies
  ) {
    this.clock = this.newClock(setting.signal)
  }

  private newClock(signal: AbortSignal) {
    return new Wait(this.setting.test.timeoutMs || defaultTimeoutMs, signal)
  }

  /** Clean-up has the test's time again, since the test may have failed by using it up. */
  restartClock(signal: AbortSignal): void {
    this.clock = this.newClock(signal)
  }

  async runAll(steps: ReadonlyArray<Step> | undefined, list: StepPath, place: Place): Promise<Stopped | undefined> {
    for (const [index, step] of (steps ?? []).entries()) {
      const stopped = await this.run(step, [...list, index], place)
      if (stopped) return stopped
    }
    return undefined
  }

  async run(step: Step, path: StepPath, place: Place): Promise<Stopped | undefined> {
    const { observer, redactor } = this.setting
    const index = this.results.length
    const title = redactor.mask(describeStep(step))
    const eventNow = (): StepEvent => ({ index, step, path, title, page: this.tabs?.page })
    const startMs = performance.now()
    const begun = { path, depth: place.depth, title, atMs: Math.round(startMs - this.startMs) }
    this.results.push({ ...begun, status: "failed", durationMs: 0 })
    const progress = { step }
    let stopped: Stopped | undefined
    try {
      await observer?.beforeStep?.(eventNow())
      stopped = await this.runOne(progress, eventNow(), place)
    } catch (error) {
      stopped = new Stopped(index, error, progress.step)
    }
    const result = {
      ...begun,
      status: stopped ? "failed" : "passed",
      durationMs: Math.round(performance.now() - startMs)
    } as const
    this.results[index] = result
    await this.clock.excusing(observer?.afterStep?.({ ...eventNow(), result }))
    if (stopped?.index === index && observer?.onFailure) {
      const failure = { error: stopped.error, filled: stopped.step, scope: place.scope, problems: this.tabs?.problems }
      await this.clock.excusing(observer.onFailure(failure, eventNow()))
    }
    if (!stopped || !step.soft || !this.isForgivable(stopped)) return stopped
    this.passedOver.push(stopped)
    return undefined
  }

  private async runOne(
    progress: { step: Step },
    event: StepEvent,
    { scope, depth }: Place
  ): Promise<Stopped | undefined> {
    const { step, path } = event
    if (this.clock.isOver)
      throw new StepFailed(
        "timeout",
        `The test did not end ${this.clock.within}. Shorten it, or raise its "timeoutMs".`
      )
    if (step.action === "use") {
      const group = groupOf(this.setting.test, step.group) ?? { steps: [] }
      await this.awaitLastingCodes([step.with, group.params], scope)
      return this.runAll(group.steps, ["groups", step.group, "steps"], {
        scope: scope.enter(group, step.with),
        depth: depth + 1
      })
    }
    const inside = { scope, depth: depth + 1 }
    if (step.action === "try" || step.action === "retry") return this.runForgiving(step, path, inside)
    if (step.action === "repeat") return this.runRepeatedly(step, event, inside)
    if (isAction(step)) this.tabs?.traffic.noteAction()
    const holds = await this.timed(event, async (wait) => {
      let { filled, context } = this.prepare(event, scope, wait)
      if (context.sendsSecret && scope.variables.codes.size > 0) {
        // A one-time code is made last, when its field is there.
        if ("target" in filled && filled.target) await awaitElement(context, filled.target)
        await this.awaitLastingCodes(step, scope)
        ;({ filled, context } = this.prepare(event, scope, wait))
      } else if (step.action === "set") await this.awaitLastingCodes(step, scope)
      progress.step = filled
      if (!this.setting.test.importedFrom && seeksEmptyText(filled))
        throw new StepFailed("other", `Its "contains" or "regex" is empty, so any text would pass.`)
      if (!this.setting.test.importedFrom && targetsEmptyText(filled))
        throw new StepFailed("other", "A text in its target is empty, so any element would match.")
      if (filled.action === "use" || filled.action === "unconverted") return false
      if (!("steps" in filled)) return perform(filled.action, filled, context).then(() => false)
      return filled.action === "if" && isMet(filled.condition, context)
    })
    if (step.action !== "if") return undefined
    const branch = holds ? "steps" : "else"
    return this.runAll(step[branch], [...path, branch], inside)
  }

  /** A test that cannot run, or is out of time, is past forgiving. */
  private isForgivable({ error }: Stopped) {
    return !(error instanceof VeraError) && !this.setting.signal.aborted && !this.clock.isOver
  }

  private async runForgiving(step: StepOf<"try" | "retry">, path: StepPath, place: Place) {
    const wait = new Wait(this.limitOf(step), this.setting.signal)
    const [results, passedOver] = [this.results.length, this.passedOver.length]
    for (let pauseMs = 10; ; pauseMs = Math.min(pauseMs * 2, 100)) {
      const stopped = await this.runAll(step.steps, [...path, "steps"], place)
      if (!stopped || !this.isForgivable(stopped)) return stopped
      if (step.action === "try") return this.runAll(step.else, [...path, "else"], place)
      if (wait.isOver) return stopped
      await wait.pause(pauseMs)
      // Only the last try is reported.
      this.results.length = results
      this.passedOver.length = passedOver
    }
  }

  private async runRepeatedly(step: StepOf<"repeat">, event: StepEvent, place: Place) {
    const { scope } = place
    const times = step.times === undefined ? Number.POSITIVE_INFINITY : toNumber(scope.expand(step.times).value)
    if (Number.isNaN(times)) throw new StepFailed("other", `"times" must be a number.`)
    for (let pass = 0; pass < times; pass++) {
      const goesOn = async (wait: Wait) => {
        const { filled, context } = this.prepare(event, scope, wait)
        return filled.action === "repeat" && filled.while !== undefined && isMet(filled.while, context)
      }
      if (step.while && !(await this.timed(event, goesOn))) break
      if (pass >= maxSteps || this.results.length > maxSteps * 10)
        throw new StepFailed("other", `The loop has not ended after ${pass} passes.`)
      if (step.as !== undefined) scope.store(step.as, pass)
      const stopped = await this.runAll(step.steps, [...event.path, "steps"], place)
      if (stopped) return stopped
    }
    return undefined
  }

  private async awaitLastingCodes(template: unknown, { variables }: Scope) {
    for (const [name, codes] of variables.codes)
      if (codes.delayMs() > 0 && JSON.stringify(template).includes(`totp.${name}`))
        await this.clock.pause(codes.delayMs())
  }

  private prepare(event: StepEvent, scope: Scope, wait: Wait) {
    const { setting, cookies, tabs } = this
    let sendsSecret = false
    const filled = expandStep(event.step, (name, field) => {
      const { value, isSecret } = scope.read(name, field === "args")
      sendsSecret ||= isSecret && !unsentFields.has(field)
      return value
    })
    const testIdAttribute = setting.test.testIdAttribute ?? setting.environment.testIdAttribute
    const context: StepContext = {
      ...{ setting, event, wait, scope, cookies, sendsSecret },
      get tabs() {
        if (!tabs) throw new StepFailed("other", "This step needs a browser, and the test was given none.")
        return tabs
      },
      locate: (target) => toLocator(context.tabs.page, target, testIdAttribute)
    }
    return { filled, context }
  }

  private limitOf(step: Step): number {
    const { expectTimeoutMs = defaultExpectMs, actionTimeoutMs } = this.setting.test
    if (step.action === "if" || step.action === "repeat") return step.timeoutMs ?? 0
    if (step.action === "expect" || step.action === "retry" || (step.action === "script" && step.expect !== undefined))
      return step.timeoutMs ?? expectTimeoutMs
    const isPause = step.action === "wait" && step.ms !== undefined
    return step.timeoutMs || (!isPause && actionTimeoutMs) || Number.POSITIVE_INFINITY
  }

  /** An imported test waits as it did in its own tool. */
  private patienceOf(step: Step): Patience | undefined {
    const { importedFrom, actionTimeoutMs, expectTimeoutMs = 0 } = this.setting.test
    if (importedFrom || actionTimeoutMs !== undefined || step.timeoutMs !== undefined) return undefined
    return { ms: Math.max(defaultExpectMs, expectTimeoutMs), isIdle: () => this.tabs?.loading.isIdle ?? true }
  }

  /** Gives a step its time, and stops whatever it leaves running if it fails. */
  private async timed<Value>(event: StepEvent, work: (wait: Wait) => Promise<Value>): Promise<Value> {
    const { observer } = this.setting
    const { signal } = this.clock
    const givenUp = new AbortController()
    const giveUp = () => givenUp.abort(signal.reason)
    const wait = new Wait(
      Math.min(this.limitOf(event.step), this.clock.leftMs),
      givenUp.signal,
      this.patienceOf(event.step)
    )
    const onStall = async () => observer?.onStall?.(event)
    const stall = observer?.onStall && setTimeout(() => void onStall().catch(() => {}), stallMs)
    const late = () =>
      new StepFailed("timeout", `The step did not end ${wait.within}. The page may be hung, or still loading.`)
    signal.addEventListener("abort", giveUp)
    try {
      const value = await wait.limit(work(wait), late, this.clock.leftMs - wait.leftMs + graceMs)
      if (this.tabs?.fault) throw this.tabs.fault
      return value
    } catch (error) {
      giveUp()
      if (wait.wasCutShort && error instanceof StepFailed)
        error.message += ` The page was idle. To wait longer, give the step a "timeoutMs".`
      const fault = this.tabs?.fault
      if (this.tabs) this.tabs.fault = undefined
      throw fault ?? error
    } finally {
      clearTimeout(stall)
      signal.removeEventListener("abort", giveUp)
    }
  }
}
