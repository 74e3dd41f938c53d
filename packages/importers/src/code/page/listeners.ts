import type { Matcher } from "@vera/core/steps"
import { call } from "../language/calls.ts"
import { explore } from "../language/control.ts"
import { listOf } from "../language/members.ts"
import { iterate } from "../language/statements.ts"
import type { Run } from "../Run.ts"
import { codeOf, isData, js, variable } from "../value/residual.ts"
import { Dynamic, Getter, Unknown, unsupported, type Value } from "../value/Value.ts"
import { readPage } from "./targets.ts"

const trial = (run: Run, handler: Value, args: Array<Value>) => {
  let result: Value
  const side = explore(run, () => {
    result = call(run, handler, args)
    return undefined
  })
  return { ...side, result, acts: run.hasEffect(side.steps) }
}

/** A handler of events that steps cannot see. One that only logs is dropped, and what any other collects is unknown. */
export const listenBlindly = (run: Run, event: string, handler: Value): Value => {
  const reason = `A handler of "${event}" has no counterpart in steps`
  const { changes, acts, result } = trial(run, handler, [new Unknown(reason, "inert")])
  if (acts) unsupported(reason)
  for (const slot of changes.keys()) run.journal.write(slot, new Unknown(reason))
  return result
}

/** The console's messages, or the errors that nothing caught. */
export const consoleEvents = (run: Run, isError: boolean, from: Value = 0): Dynamic => {
  const all = from === 0 ? readPage(run, "console").code : js`${readPage(run, "console")}.slice(${from})`
  const errors = '=== "pageerror").map((it) => ({ ...it, message: it.text }))'
  return new Dynamic(`${all}.filter((it) => it.type ${isError ? errors : '!== "pageerror")'}`, { type: "array" })
}

/**
 * A handler of console messages or page errors. The lists that it fills are worked out from the page's log whenever they
 * are read, and one that asserts is called on each event when the test ends.
 */
export const listenToConsole = (run: Run, isError: boolean, handler: Value): undefined => {
  const from = run.steps.length === 0 ? 0 : new Dynamic(js`${readPage(run, "console")}.length`)
  const events = () => consoleEvents(run, isError, from)
  const { changes, acts, steps } = trial(run, handler, [new Dynamic("event")])
  if (acts) {
    run.atEnd(() => iterate(run, listOf(run, events()), (event) => void call(run, handler, [event])))
  }
  for (const [slot, { value }] of changes) {
    const before = slot.value
    const isList =
      Array.isArray(before) && before.length === 0 && steps.length === 0 && !(value instanceof Unknown) && isData(value)
    const read = () => new Dynamic(`${events().code}.flatMap((event) => ${codeOf(value)})`, { type: "array" })
    run.journal.write(slot, isList ? new Getter(read) : new Unknown("A handler of the console keeps more than a list"))
  }
  return undefined
}

/** What a handler of dialogs answers. What it asserts of the message is asserted when the test ends. */
export const listenToDialog = (run: Run, handler: Value, dialogOf: (message: Dynamic) => Value): Value => {
  const name = run.fresh("dialog")
  const { steps, changes, result } = trial(run, handler, [dialogOf(variable(name, { type: "string" }))])
  const matchers: Array<Matcher> = []
  for (const step of steps) {
    const matcher = step.action === "expect" ? step.variable?.[name] : undefined
    if (matcher !== undefined) matchers.push(matcher)
    else if (step.action === "dialog") run.emit(step)
    else if (run.hasEffect([step])) unsupported("A handler of dialogs does more than answer and check the message")
  }
  for (const slot of changes.keys()) run.journal.write(slot, new Unknown("A handler of dialogs keeps a value"))
  const [dialog, ...more] = matchers
  if (more.length > 0) unsupported("A handler of dialogs checks the message more than once")
  if (dialog !== undefined) run.atEnd(() => run.emit({ action: "expect", dialog }))
  return result
}

/** Whether a function that the page may call back does nothing that a test could notice. */
export const isIdle = (run: Run, handler: Value): boolean => {
  const { acts, changes, result } = trial(run, handler, [new Dynamic("given")])
  return !acts && changes.size === 0 && result === undefined
}
