import type { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"

export type Subject =
  | "settings"
  | "git"
  | "browser"
  | "tests"
  | "source maps"
  | "map"
  | "secrets"
  | "roles"
  | "server"
  | "API token"
  | "agent token"

export interface Finding {
  readonly subject: Subject
  /** With a `problem` some command fails; with a `warning` it works, but less well than it could. */
  readonly status: "ok" | "warning" | "problem"
  /** What was found and, unless it is `ok`, how to mend it. It holds no secret. */
  readonly message: string
}

export interface Diagnosis {
  readonly findings: ReadonlyArray<Finding>
  /** 2 if there is a problem. */
  readonly exitCode: 0 | 2
}

const finding =
  (status: Finding["status"]) =>
  (subject: Subject, message: string): Finding => ({ subject, status, message })

export const ok = finding("ok")
export const warning = finding("warning")
export const problem = finding("problem")

/** An error already says what to do, so it is the subject's problem as it stands. */
export const orProblem =
  (subject: Subject) =>
  <R>(examine: Effect.Effect<ReadonlyArray<Finding>, VeraError, R>): Effect.Effect<ReadonlyArray<Finding>, never, R> =>
    Effect.catchAll(examine, ({ message }) => Effect.succeed([problem(subject, message)]))
