import { realpathSync } from "node:fs"
import { join } from "node:path"
import type { VeraError } from "@vera/core"
import { nearestHome, readSettings, rootWithoutGit, type Settings, tryGit } from "@vera/impact"
import * as Effect from "effect/Effect"

/** The repository that holds a folder, which may have no commit yet, or outside any, the project. */
export const findRoot = (folder: string): Effect.Effect<string> =>
  tryGit(folder, ["rev-parse", "--show-toplevel"]).pipe(
    Effect.map(({ stdout }) => `${stdout}`.trim()),
    Effect.orElseSucceed(() => ""),
    Effect.map((root) => realpathSync.native(root || rootWithoutGit(folder)))
  )

/** The settings that apply in `cwd`, and the folder in whose `.vera` its tests belong. */
export const settingsAt = (
  root: string,
  cwd: string
): Effect.Effect<Settings & { readonly home: string }, VeraError> => {
  const home = nearestHome(root, cwd)
  return Effect.map(readSettings(root, join(root, home)), (settings) => ({ ...settings, home }))
}
