import type { Step, StepTest } from "@vera/core/steps"
import { awaited, call } from "../language/calls.ts"
import { guarded } from "../language/expressions.ts"
import { Exhausted, Halt, limits, type Run } from "../Run.ts"
import { now, type Slot } from "../value/Journal.ts"
import { Closure, Unknown, Unsupported } from "../value/Value.ts"
import type { Dialect, Stage } from "./Framework.ts"
import { type Block, lineage } from "./Suite.ts"
import { everyStep, readBy, tidySteps } from "./tidySteps.ts"

/** Why the evaluator stopped, for an error that is no fault of the importer's own. */
export const stopReason = (error: unknown): string => {
  if (error instanceof Exhausted || error instanceof Unsupported) return error.reason
  if (error instanceof RangeError) return "The code is nested too deep to follow"
  // The message of any other error may quote the suite's values.
  return `The importer could not follow this code (${error instanceof Error ? error.name : "it stops early"})`
}

/** A test that looks at a page before it opens one relies on the test before it. */
const startsOnOldPage = (steps: ReadonlyArray<Step>) => {
  const opens = (step: Step) =>
    /^(goto|openTab|unconverted)$/.test(step.action) ||
    (step.action === "script" && /\blocation\b|document\.write/.test(step.code))
  const looks = (step: Step) =>
    ("target" in step && step.target) ||
    (step.action === "expect" && (step.url ?? step.title) !== undefined) ||
    (step.action === "store" && /^(url|title)$/.test(`${step.from}`))
  const first = everyStep(steps).find((step) => opens(step) || looks(step))
  return first !== undefined && !opens(first)
}

/** Follows one test with its hooks, and leaves the file's state as a later test would find it. */
export const performTest = (
  run: Run,
  dialect: Dialect,
  test: Block,
  prelude: ReadonlyArray<Step>,
  isFirst: boolean
) => {
  const [born, names] = [now(), run.names]
  const steps: Array<Step> = [...prelude, ...lineage(test).flatMap((it) => it.losses)]
  const marks = { start: 0, end: Number.POSITIVE_INFINITY }
  const leftOver: Array<Slot> = []
  const safely = (work: () => unknown) => {
    try {
      return guarded(run, () => void work())
    } catch (error) {
      if (!(error instanceof Halt) || run.nesting > 0) throw error
      return undefined
    }
  }
  const stage: Stage = {
    fields: {},
    call: (work, args, self) => {
      const { frame } = run
      run.frame = undefined
      if (work instanceof Closure) run.place = { file: work.scope.file, node: work.node }
      let result: ReturnType<Stage["call"]>
      safely(() => {
        result = awaited(run, call(run, work, args, self))
        if (result instanceof Unknown && result.kind === "plain") run.lose(result.reason)
      })
      run.frame = frame
      return result
    },
    body: (work) => {
      if (run.steps === steps) marks.start = steps.length
      for (const [slot, { value }] of run.journal.undoing(work)) {
        run.journal.write(slot, value)
        if (slot.born < born) leftOver.push(slot)
      }
      for (const ending of run.endings.splice(0)) safely(ending)
      if (run.steps === steps) marks.end = steps.length
    }
  }
  run.startTest(steps)
  run.place = test.place
  try {
    run.journal.undoing(() => safely(() => dialect.perform(test, stage)))
  } catch (error) {
    steps.length = Math.min(steps.length, limits.keptSteps)
    marks.end = Number.POSITIVE_INFINITY
    steps.push({ action: "unconverted", source: run.source || test.source, reason: stopReason(error) })
  }
  run.names = names
  // A test that can only fail has more likely been misread than been written so.
  for (const [at, step] of steps.entries())
    if (step.action === "fail")
      steps[at] = {
        action: "unconverted",
        source: step.note ?? test.source,
        reason: "As far as it can be followed, the test always fails here"
      }
  for (const slot of leftOver)
    slot.value = new Unknown("A value is set by an earlier test, and each imported test runs alone")

  const [setup = [], body = [], cleanup = []] = tidySteps(run, [
    steps.slice(0, marks.start),
    steps.slice(marks.start, marks.end),
    steps.slice(marks.end)
  ])
  if (!isFirst && startsOnOldPage([...setup, ...body]))
    setup.unshift({
      action: "unconverted",
      source: test.source,
      reason: "The test opens no page: it goes on from the test before it"
    })
  // A body that asserts only on fixed values still needs its hooks to pass.
  if (body.length === 0) body.push(...setup.splice(0))
  const read = new Set(everyStep([...setup, ...body, ...cleanup]).flatMap(readBy))
  const variables = [...run.defaults]
    .filter(([name]) => read.has(name))
    .map(([name, value]) => [name, run.json(value ?? "")])
  const fields: Partial<StepTest> = {
    ...stage.fields,
    variables: variables.length > 0 ? Object.fromEntries(variables) : undefined
  }
  return { fields, lists: [setup, body, cleanup] as const }
}
