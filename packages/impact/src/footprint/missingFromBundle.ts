import { statSync } from "node:fs"
import { join } from "node:path"
import type { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import { loadProject } from "../analyse.ts"
import { isManifest, isStyleSheet } from "../fileKinds.ts"
import { changesSince } from "../git/changesSince.ts"
import { impactFinder } from "../reach/impactOf.ts"
import type { Workspace } from "../Workspace.ts"

/** Reproducible builds date their files to some fixed day long ago. */
const earliestRealMs = Date.UTC(2015, 0)

/**
 * The style sheets, data files, assets and inlined constants that a bundle made at `builtAtMs` cannot hold in their present form, since
 * they still had other content when a test was recorded after that. Source maps do not show such files.
 */
export const missingFromBundle = (workspace: Workspace, builtAtMs: number): Effect.Effect<Array<string>, VeraError> =>
  Effect.gen(function* () {
    const { evidence, snapshot, root } = workspace
    const trees = [...new Set(evidence.rows.flatMap((row) => (row.recordedAtMs > builtAtMs ? row.tree : [])))]
    if (builtAtMs < earliestRealMs || trees.length === 0) return []
    const changes = (yield* changesSince(snapshot, trees)).flatMap((it) => it ?? [])
    const candidates = changes.filter(
      ({ path, after }) =>
        after && !isManifest(path) && !["reads", "browser", "server"].some((channel) => evidence.knows(channel, path))
    )
    if (candidates.length === 0) return []
    const project = yield* loadProject(workspace)
    const impactOf = impactFinder(project)
    // Other bundlers can rewrite a style sheet and leave the scripts, which date the build, untouched.
    const rewritesAll = [...project.manifests.values()].some((it) => "vite" in it.dependencies)
    const missing = new Set<string>()
    for (const change of candidates) {
      const { path } = change
      const isBundled = project.graph
        .importersOf(path)
        .some((it) => it.kind === "static" && evidence.knows("browser", it.from))
      const editedAtMs = statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0
      if (!isBundled || editedAtMs <= builtAtMs || (isStyleSheet(path) && !rewritesAll)) continue
      if ((yield* Effect.promise(() => impactOf(change))).reaching) missing.add(path)
    }
    return [...missing]
  })
