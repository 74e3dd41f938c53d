import { networkInterfaces } from "node:os"
import { isLoopback } from "@vera/core/plain"
import { isSource, loadProject, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"

const isThisMachine = (url: string) =>
  Effect.tryPromise(async () =>
    (await import("node:dns/promises")).lookup(new URL(url).hostname.replace(/^\[|\]$/g, ""))
  ).pipe(
    Effect.map(
      ({ address }) =>
        isLoopback(address) ||
        Object.values(networkInterfaces()).some((all) => all?.some((it) => it.address === address))
    ),
    Effect.orElseSucceed(() => false)
  )

/** Those of `paths` that are the app's source and not committed, if it runs on another machine and so cannot have them. */
export const missingFromHost = (workspace: Workspace, urls: ReadonlyArray<string>, paths: ReadonlyArray<string>) =>
  Effect.gen(function* () {
    const unsent = paths.filter((path) => path in workspace.snapshot.tree.dirty && isSource(path))
    if (unsent.length === 0 || urls.length === 0 || urls.some(isLoopback)) return []
    if (yield* Effect.exists(urls, isThisMachine)) return []
    const project = yield* loadProject(workspace)
    return unsent.filter((path) => project.isLoaded(path) || !project.testSide().has(path))
  })
