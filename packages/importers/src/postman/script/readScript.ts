import type { Step } from "@vera/core/steps"
import { Scope } from "../../code/language/Scope.ts"
import { SourceFile } from "../../code/language/SourceFiles.ts"
import { executeBlock } from "../../code/language/statements.ts"
import { globalScope } from "../../code/library/globals.ts"
import { limits } from "../../code/Run.ts"
import { stopReason } from "../../code/suite/performTest.ts"
import { readingWith } from "../../code/value/residual.ts"
import { namedTest } from "./namedTest.ts"
import { type Setting, sandbox } from "./sandbox.ts"

export interface Script {
  readonly isTest: boolean
  readonly code: string
  /** The `file:line` of a line of the code. */
  readonly sourceAt: (line: number) => string
}

/** A folder's script is followed once for each request in it. */
const parsed = new WeakMap<Script, SourceFile>()

/** The steps that do what a script does. It is followed as the code of any suite is, and never run. */
export const readScript = (script: Script, setting: Omit<Setting, "code">): Array<Step> => {
  const { run } = setting
  const follow = () => {
    const file = parsed.get(script) ?? new SourceFile("script.cjs", "The script", script.code, script.sourceAt)
    parsed.set(script, file)
    const globals = globalScope(run, sandbox({ ...setting, code: script.code }))
    const scope = new Scope(file, undefined).declare("%global", globals).child(true)
    namedTest(run, undefined, () => executeBlock(run, scope, file.program.body))
  }
  run.startTest([])
  run.place = undefined
  try {
    readingWith(run.current, follow)
    return run.steps
  } catch (error) {
    const stuck = {
      action: "unconverted",
      source: run.source || script.sourceAt(1),
      reason: stopReason(error)
    } as const
    return [...run.steps.slice(0, limits.keptSteps), stuck]
  }
}
