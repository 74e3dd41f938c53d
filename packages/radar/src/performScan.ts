import { appendFileSync } from "node:fs"
import { mkdtemp, rm } from "node:fs/promises"
import { join } from "node:path"
import { gzipSync } from "node:zlib"
import { pagesArtifact, type ScanJob, type ScannedPage, type ScanRun } from "@vera/core/radar"
import type { Artifact, Vault } from "@vera/core/steps"
import type { StepRunner } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Scope from "effect/Scope"
import { scanApp } from "./scanApp.ts"

/** A scan as one result. Its pages and pictures are in a new folder under `artifactsDir` until the scope closes. */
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
    const fileOf = (kind: Artifact["kind"], name: string, contentType: string): Artifact => ({
      ...{ kind, name, contentType },
      path: join(picturesDir, name)
    })
    const pages = fileOf("attachment", pagesArtifact, "application/gzip")
    const artifacts = [pages]
    // Gzipped pieces in a row are one gzip file.
    const append = (text: string) => appendFileSync(pages.path, gzipSync(text))
    const onPage = (page: ScannedPage) => {
      append(`${JSON.stringify(page)}\n`)
      if (page.picture) artifacts.push(fileOf("screenshot", page.picture.name, "image/png"))
    }
    append("")
    const startedAtMs = performance.now()
    const result = yield* Effect.either(scanApp(runner, job, { vault, picturesDir, onPage }))
    const durationMs = Math.round(performance.now() - startedAtMs)
    const common = { name: "Scan", durationMs, values: {} }
    return Either.isLeft(result)
      ? { ...common, status: "error", code: result.left.code, message: result.left.message, attempts: [] }
      : { ...common, status: "passed", attempts: [{ durationMs, steps: [], artifacts }], scan: result.right }
  })
