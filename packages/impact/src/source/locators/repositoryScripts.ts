import { isUtf8 } from "node:buffer"
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { isScript } from "../../fileKinds.ts"
import type { Snapshot } from "../../git/Snapshot.ts"
import { createResolver } from "../../graph/createResolver.ts"
import { Scripts } from "./Scripts.ts"

/** The repository's scripts as they are on disk now. A file that git ignores is none of them. */
export const repositoryScripts = (snapshot: Snapshot): Scripts => {
  const resolve = createResolver(snapshot, new Map())
  return new Scripts({
    list: () => [...snapshot.files.keys()].filter(isScript),
    read: (file) => {
      const path = join(snapshot.root, file)
      const bytes = snapshot.files.has(file) && existsSync(path) ? readFileSync(path) : undefined
      return bytes && isUtf8(bytes) ? bytes.toString() : undefined
    },
    resolve: (from, specifier) => resolve(from, { specifier, kind: "static" })[0]
  })
}
