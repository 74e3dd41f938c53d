import { createContext, Script } from "node:vm"
import { StepFailed } from "../StepFailed.ts"

const limitMs = 2_000
let sandbox: { readonly context: { work?: unknown }; readonly call: Script } | undefined

/** A test's regular expression may backtrack without end, and this process runs other tests too. */
export const bounded = <Value>(work: () => Value): Value => {
  sandbox ??= { context: createContext({}), call: new Script("work()") }
  const { context, call } = sandbox
  context.work = work
  try {
    return call.runInContext(context, { timeout: limitMs })
  } catch (error) {
    if (Reflect.get(Object(error), "code") !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error
    throw new StepFailed("other", `A regular expression or schema took over ${limitMs / 1000} s to match. Simplify it.`)
  } finally {
    context.work = undefined
  }
}

export const search = (text: string, source: string, flags?: string): RegExpExecArray | null =>
  bounded(() => new RegExp(source, flags).exec(text))
