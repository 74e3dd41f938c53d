import type { StepTest } from "@vera/core/steps"
import type { SourceFiles } from "../language/SourceFiles.ts"
import type { Run } from "../Run.ts"
import type { Value } from "../value/Value.ts"
import type { Block, Suite } from "./Suite.ts"

/** What a framework is given for one spec file. */
export interface Spec {
  readonly path: string
  readonly run: Run
  readonly files: SourceFiles
  readonly suite: Suite
  /** What a file exports by default. One that cannot be read makes the spec's tests incomplete. */
  readonly load: (path: string) => Value
  /** Reports something that no one test has lost. */
  readonly note: (reason: string, source?: string) => void
}

export interface Stage {
  /** Calls a hook or body of the suite. */
  readonly call: (work: Value, args?: Array<Value>, self?: Value) => Value
  /** The steps before it are the test's set-up, and those after it its clean-up. */
  readonly body: (work: () => void) => void
  /** The test's fields beside its steps. */
  readonly fields: { -readonly [Key in keyof StepTest]?: StepTest[Key] }
}

export interface Dialect {
  readonly globals: Readonly<Record<string, Value>>
  /** What one of the framework's packages stands for. */
  readonly packageOf: (name: string) => Value
  /** Reads the config, and the files that load before a spec. Gives the base URL. */
  readonly prepare: () => string | undefined
  readonly perform: (test: Block, stage: Stage) => void
}

export interface Framework {
  /** The folder of its step groups. */
  readonly name: string
  /** What one of its specs says, or a file that the spec imports. */
  readonly sign: RegExp
  /** The paths of specs that need not say it. */
  readonly paths?: RegExp
  readonly open: (spec: Spec) => Dialect
}
