import { realpathSync } from "node:fs"
import { tryGit } from "@vera/impact"
import * as Effect from "effect/Effect"

/** The repository that holds a folder, or outside any, the folder itself. */
export const findRoot = (folder: string): Effect.Effect<string> =>
  tryGit(folder, ["rev-parse", "--show-toplevel"]).pipe(
    Effect.map(({ stdout }) => `${stdout}`.trim() || folder),
    Effect.orElseSucceed(() => folder),
    Effect.map((root) => realpathSync.native(root))
  )
