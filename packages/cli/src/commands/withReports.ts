import type { VeraError } from "@vera/core"
import type { ReportFiles, Summary } from "@vera/sdk/report"
import * as Effect from "effect/Effect"

/**
 * Writes the reports that the flags ask for. Until there is a verdict they say that there is none, so that a file from
 * an earlier run never speaks for this one, however it ends, and a path that cannot be written is told at once.
 */
export const withReports = <A>(
  useCase: Effect.Effect<A, VeraError>,
  files: ReportFiles,
  summarise: (result: A) => Summary
): Effect.Effect<A, VeraError> =>
  Effect.gen(function* () {
    if (files.junit === undefined && files.html === undefined) return yield* useCase
    const { writeReports } = yield* Effect.promise(() => import("@vera/sdk/report"))
    const noVerdict = (exitReason: string) => writeReports({ results: [], status: "error", exitReason }, files)
    yield* noVerdict("The run ended before there was a verdict.")
    return yield* useCase.pipe(
      Effect.tapError((error) => Effect.ignore(noVerdict(error.message))),
      Effect.tap((result) => writeReports(summarise(result), files))
    )
  })
