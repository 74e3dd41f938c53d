import { resolve } from "node:path"
import type { VeraError } from "@vera/core"
import { findRepository, readSettings, rootWithoutGit, type Settings } from "@vera/impact"
import * as Effect from "effect/Effect"

/** The settings that apply in a folder, which need be in no repository. */
export const settingsOf = (
  folder = "."
): Effect.Effect<Settings & { readonly root: string; readonly cwd: string }, VeraError> =>
  Effect.gen(function* () {
    const cwd = resolve(folder)
    const { root } = yield* Effect.orElseSucceed(findRepository(cwd), () => ({ root: rootWithoutGit(cwd) }))
    return { ...(yield* readSettings(root, cwd)), root, cwd }
  })
