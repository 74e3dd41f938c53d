import { statSync } from "node:fs"
import { join } from "node:path"
import type { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import { loadProject } from "../analyse.ts"
import { isManifest, isScript } from "../fileKinds.ts"
import { changesSince } from "../git/changesSince.ts"
import { impactFinder } from "../reach/impactOf.ts"
import type { Workspace } from "../Workspace.ts"

/** Reproducible builds date their files to some fixed day long ago. */
const earliestRealMs = Date.UTC(2015, 0)
/** `Last-Modified` drops the fraction of its second. */
const httpDateStepMs = 1000

/**
 * The files that a bundle made at `builtAtMs` cannot hold in their present form. It covers what source maps do not show:
 * style sheets, data, assets, the page itself and inlined constants. A checkout gives a file a new date too, so it must
 * also be uncommitted, or have had other content when a test was recorded after the build.
 */
export const missingFromBundle = (workspace: Workspace, builtAtMs: number): Effect.Effect<Array<string>, VeraError> =>
  Effect.gen(function* () {
    const { evidence, snapshot, root } = workspace
    if (builtAtMs < earliestRealMs) return []
    const builtByMs = builtAtMs + httpDateStepMs
    const recorded = new Set(evidence.rows.flatMap((row) => (row.recordedAtMs > builtByMs ? row.tree : [])))
    const trees = [{ ...snapshot.tree, dirty: {} }, ...recorded]
    const changes = (yield* changesSince(snapshot, trees)).flatMap((it) => it ?? [])
    const candidates = changes.filter(
      ({ path, after }) =>
        after &&
        !isManifest(path) &&
        !["reads", "server", ...(isScript(path) ? ["browser"] : [])].some((channel) => evidence.knows(channel, path))
    )
    if (candidates.length === 0) return []
    const project = yield* loadProject(workspace)
    const impactOf = impactFinder(project)
    const missing = new Set<string>()
    for (const change of candidates) {
      const { path } = change
      const isBundled = project.graph
        .importersOf(path)
        .some((it) => it.kind === "static" && evidence.knows("browser", it.from))
      const editedAtMs = statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0
      // No recorded server read it, and none that was not recorded could have.
      const isCopied = /(^|\/)index\.html$/.test(path) && !evidence.knows("gaps", "server")
      if (!(isBundled || isCopied) || editedAtMs <= builtByMs) continue
      if ((yield* Effect.promise(() => impactOf(change))).reaching) missing.add(path)
    }
    return [...missing]
  })
