import * as Schema from "effect/Schema"

/**
 * `flaky` passed on a retry. `skipped` was skipped by its own spec and by nothing else. `error` could not run, as
 * when its browser is missing. `cancelled` did not start or was cut short.
 */
export const Status = Schema.Literal("passed", "failed", "flaky", "error", "skipped", "cancelled")
export type Status = typeof Status.Type

export const gravestFirst: ReadonlyArray<Status> = ["failed", "error", "cancelled", "flaky", "passed", "skipped"]

/** Sorts the gravest first. */
export const byGravity = (a: { readonly status: Status }, b: { readonly status: Status }): number =>
  gravestFirst.indexOf(a.status) - gravestFirst.indexOf(b.status)

export const Outcome = Schema.Struct({
  status: Status,
  durationMs: Schema.Number,
  /** Why it failed, was skipped or did not run. Plain text with secrets masked. */
  message: Schema.optional(Schema.String)
})
export type Outcome = typeof Outcome.Type
