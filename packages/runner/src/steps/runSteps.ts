import { VeraError } from "@vera/core"
import { checkTest, describePath, type Failure, type TestProblem, walkSteps } from "@vera/core/steps"
import { within } from "../inside/within.ts"
import { Cookies } from "./http/Cookies.ts"
import { Interpreter, type Stopped } from "./Interpreter.ts"
import { Tabs } from "./page/Tabs.ts"
import { reasonOf } from "./StepFailed.ts"
import type { StepSetting, StepsOutcome } from "./StepSetting.ts"
import { Teardown } from "./Teardown.ts"
import { Scope, Variables } from "./variables/Variables.ts"

/** A hung page never answers a request to take something off it. Its owner has to replace it anyway. */
const maxTeardownMs = 1_000
/** The other `soft` steps that failed show in the list of steps. */
const maxSoftTold = 3

const refuse = ({ code, path, message }: TestProblem) =>
  new VeraError({ code, message: `${describePath(path)}: ${message}` })

/** Finds whatever keeps a test from running before it starts, and gives its variables their first values. */
const prepare = async (setting: StepSetting): Promise<Scope> => {
  const { test, environment, secrets } = setting
  const [problem] = checkTest(test, environment, setting.variables)
  if (problem) throw refuse(problem)
  const variables = new Variables(setting)
  for (const name of environment.secrets ?? []) {
    const others = environment.secrets?.filter((other) => other !== name)
    const [use] = secrets[name] ? [] : checkTest(test, { ...environment, secrets: others }, setting.variables)
    if (use)
      throw refuse({ ...use, message: `The secret "${name}" has no value. Set the environment variable ${name}.` })
  }
  const source = environment.secrets?.length ? JSON.stringify(test) : ""
  for (const [, name = ""] of source.matchAll(/(?<!\\)\{\{\s*totp\.([^{}]+?)\s*\}\}/g)) {
    const seed = secrets[name]
    if (seed) variables.codes.set(name, (await import("./variables/totp.ts")).oneTimeCodes(name, seed))
  }
  const scope = new Scope(variables)
  for (const [name, value] of Object.entries(test.variables ?? {}))
    if (!variables.byName.has(name)) variables.byName.set(name, scope.expand(value))
  return scope
}

/** Aborts when clean-up has had its time after the test was stopped. */
const graceSignal = ({ signal, cleanupGraceMs = 0 }: StepSetting, teardown: Teardown): AbortSignal => {
  const grace = new AbortController()
  const start = () => {
    const timer = setTimeout(() => grace.abort(signal.reason), cleanupGraceMs)
    teardown.add(() => clearTimeout(timer))
  }
  if (signal.aborted) start()
  signal.addEventListener("abort", start)
  teardown.add(() => signal.removeEventListener("abort", start))
  return grace.signal
}

/** A failed step stops clean-up too, since the next might act on the wrong thing. HTTP steps each name their own. */
const cleanUp = async (interpreter: Interpreter, setting: StepSetting, scope: Scope, teardown: Teardown) => {
  const { test } = setting
  if (!test.cleanup?.length) return undefined
  const signal = graceSignal(setting, teardown)
  let first: Stopped | undefined
  interpreter.restartClock(signal)
  for (const [index, step] of test.cleanup.entries()) {
    const stopped = await interpreter.run(step, ["cleanup", index], { scope, depth: 0 })
    first ??= stopped
    if (stopped && (step.action !== "http" || signal.aborted)) break
  }
  return first
}

const run = async (setting: StepSetting, teardown: Teardown): Promise<StepsOutcome> => {
  const { test, environment, session, signal } = setting
  const scope = await prepare(setting)
  const page = await setting.page?.()
  const tabs = page && new Tabs(page, walkSteps(test), teardown)
  const cookies = new Cookies(tabs?.context, session, environment.baseUrl)
  const interpreter = new Interpreter(setting, tabs, cookies)
  const explained = async (stopped: Stopped | undefined): Promise<Failure | VeraError | undefined> => {
    if (!stopped) return undefined
    const { error, index } = stopped
    if (!(error instanceof VeraError)) return (await import("./failure/explain.ts")).explain(stopped, setting, tabs)
    return refuse({ code: error.code, path: interpreter.results[index]?.path ?? [], message: error.message })
  }
  const top = { scope, depth: 0 }
  // A failure is explained before clean-up changes the page.
  const ofTest = await explained(
    (await interpreter.runAll(test.setup, ["setup"], top)) ?? (await interpreter.runAll(test.steps, ["steps"], top))
  )
  const inCleanup =
    signal.aborted && !setting.cleanupGraceMs ? undefined : await cleanUp(interpreter, setting, scope, teardown)
  const last = ofTest ?? (await explained(inCleanup))
  if (last instanceof VeraError) throw last
  setting.observer?.onEnd?.(tabs?.problems)
  const { passedOver, results } = interpreter
  const soft = await Promise.all(passedOver.slice(0, maxSoftTold).map(explained))
  const [first, ...others] = [...soft, last].filter((it): it is Failure => it !== undefined && "step" in it)
  const noteOf = (step: number) => setting.redactor.mask(passedOver.find((it) => it.index === step)?.step.note ?? "")
  const also = others.map(({ step, message }) => `\nAlso failed: ${noteOf(step) || results[step]?.title}. ${message}`)
  const lead = first && noteOf(first.step) ? `${noteOf(first.step)}: ` : ""
  if (passedOver.length > maxSoftTold) also.push(`\nAnd ${passedOver.length - maxSoftTold} more.`)
  const failure = first && { ...first, message: lead + first.message + also.join("") }
  return {
    steps: interpreter.results,
    ...(failure && { failure }),
    values: scope.variables.values,
    ...(!page && { session: { cookies: await cookies.list(), origins: session?.origins ?? [] } })
  }
}

/**
 * Runs one attempt at a test. A test that fails or is stopped is an outcome. It rejects only with a `VeraError`, when
 * the test cannot run. Once it has settled, none of its listeners, routes or scripts is left on the page.
 */
export const runSteps = async (setting: StepSetting): Promise<StepsOutcome> => {
  const teardown = new Teardown()
  try {
    return await run(setting, teardown)
  } catch (error) {
    const code = error instanceof VeraError ? error.code : "run_failed"
    throw new VeraError({
      code,
      message: setting.redactor.mask(error instanceof VeraError ? error.message : reasonOf(error))
    })
  } finally {
    await within(maxTeardownMs, teardown.run())
  }
}
