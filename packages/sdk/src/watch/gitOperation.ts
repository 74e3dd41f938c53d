import { existsSync } from "node:fs"
import { join } from "node:path"
import { git } from "@vera/impact"
import * as Effect from "effect/Effect"

const operations = {
  "rebase-merge": "a rebase",
  "rebase-apply": "a rebase",
  MERGE_HEAD: "a merge",
  CHERRY_PICK_HEAD: "a cherry-pick",
  REVERT_HEAD: "a revert",
  "index.lock": "a command"
}

/** Gives a way to ask what git is in the middle of. Until that ends, the working directory is nobody's version. */
export const gitOperation = (root: string) =>
  Effect.map(git(root, ["rev-parse", "--absolute-git-dir"]), (output) => {
    const all = Object.entries(operations).map(([name, operation]) => ({
      operation,
      marker: join(output.trimEnd(), name)
    }))
    return () => all.find(({ marker }) => existsSync(marker))
  })
