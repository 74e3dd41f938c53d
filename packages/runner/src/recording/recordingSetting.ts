import { posix, resolve } from "node:path"
import { playwrightEnv } from "@vera/catalog"
import type { Secrets } from "@vera/catalog/inside"
import { isLoopback, type Job, originHeaders } from "@vera/core"
import { Repository } from "../maps/Repository.ts"
import { ScriptMaps } from "../maps/ScriptMaps.ts"
import type { ServerLogs } from "../server/ServerLogs.ts"
import { ServerRecorder } from "../server/ServerRecorder.ts"
import type { RecordingSetting } from "./toRecording.ts"

const foldersOf = (files: ReadonlySet<string>) => {
  const folders = new Set<string>()
  for (const path of files)
    for (let at = posix.dirname(path); at !== "." && !folders.has(`${at}/`); at = posix.dirname(at))
      folders.add(`${at}/`)
  return folders
}

/** What the recordings of one job share. `origins` are the app's, and take more. */
export const recordingSetting = (
  { root, files, environment }: Job,
  secrets: Secrets,
  serverLogs: ServerLogs
): RecordingSetting & { readonly origins: Set<string> } => {
  const origins = new Set(
    [environment.baseUrl ?? [], environment.origins ?? []].flat().map((url) => new URL(url).origin)
  )
  const isApp = (origin: string) => origins.has(origin) || isLoopback(origin)
  const repository = new Repository(root, files)
  const maps = new ScriptMaps(repository, isApp, {
    folder: environment.sourceMaps && resolve(root, environment.sourceMaps),
    headers: originHeaders(environment, playwrightEnv(environment))
  })
  const servers = new ServerRecorder(serverLogs, repository)
  return { files, folders: foldersOf(files), maps, servers, secrets, isApp, origins }
}
