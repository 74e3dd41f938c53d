import { mkdtemp, rm } from "node:fs/promises"
import { join } from "node:path"
import type { ScanJob, ScannedPage, ScanRun } from "@vera/core/radar"
import type { Artifact, Vault } from "@vera/core/steps"
import type { StepRunner } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Scope from "effect/Scope"
import { scanApp } from "./scanApp.ts"

/** A scan as one result. Its pictures are in a new folder under `artifactsDir` until the scope closes. */
export const performScan = (
  runner: StepRunner,
  job: ScanJob,
  { vault, artifactsDir }: { readonly vault: Vault["Type"]; readonly artifactsDir: string }
): Effect.Effect<ScanRun, never, Scope.Scope> =>
  Effect.gen(function* () {
    const picturesDir = yield* Effect.acquireRelease(
      Effect.promise(() => mkdtemp(join(artifactsDir, "scan-"))),
      (folder) => Effect.promise(() => rm(folder, { recursive: true, force: true }))
    )
    const pages: Array<ScannedPage> = []
    const startedAtMs = performance.now()
    const result = yield* Effect.either(scanApp(runner, job, { vault, picturesDir, onPage: (it) => pages.push(it) }))
    const durationMs = Math.round(performance.now() - startedAtMs)
    const common = { name: "Scan", durationMs, values: {} }
    if (Either.isLeft(result))
      return { ...common, status: "error", code: result.left.code, message: result.left.message, attempts: [] }
    const artifacts = pages.flatMap(
      ({ picture }): Array<Artifact> =>
        picture
          ? [
              {
                kind: "screenshot",
                name: picture.name,
                contentType: "image/png",
                path: join(picturesDir, picture.name)
              }
            ]
          : []
    )
    return {
      ...common,
      status: "passed",
      attempts: [{ durationMs, steps: [], artifacts }],
      scan: { ...result.right, pages }
    }
  })
