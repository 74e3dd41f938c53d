import { suggestNames, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import type { Accepted } from "./RadarReport.ts"

/** The changes that a user named by page or by cause, or all. A broken page has no state to accept. */
export const chooseChanges = <A extends Accepted>(
  changes: ReadonlyArray<A>,
  only: ReadonlyArray<string> = []
): Effect.Effect<Array<A>, VeraError> => {
  const open = changes.filter((it) => it.kind !== "broken")
  const isNamed = ({ pattern, cause }: A, name: string) =>
    pattern === name || (name.length >= 6 && cause.startsWith(name))
  const unknown = only.find((name) => !open.some((it) => isNamed(it, name)))
  if (unknown === undefined)
    return Effect.succeed(open.filter((it) => only.length === 0 || only.some((name) => isNamed(it, name))))
  const advice = suggestNames(
    unknown,
    open.map((it) => it.pattern),
    'Run "vera-agent radar" first.'
  )
  return new VeraError({ code: "usage", message: `No change of "${unknown}" waits to be accepted. ${advice}` })
}
