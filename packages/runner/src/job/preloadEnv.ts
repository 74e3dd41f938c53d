import { createRequire } from "node:module"
import { playwrightEnv } from "@vera/catalog"
import type { Job } from "@vera/core"
import type { Listener } from "../channel/listen.ts"
import type { Role } from "../channel/Message.ts"

export const preloadPath = () => createRequire(import.meta.url).resolve("#preload")

/** The variables that make a Node process, and all that it starts, report to `listener`. */
export const preloadEnv = (job: Job, listener: Listener, role: Role): NodeJS.ProcessEnv => {
  const env = playwrightEnv(job.environment)
  return {
    ...env,
    NODE_OPTIONS: `--require ${JSON.stringify(preloadPath())} ${env.NODE_OPTIONS ?? ""}`.trim(),
    VERA_ROLE: role,
    VERA_ROOT: job.root,
    VERA_FOLDER: listener.folder,
    VERA_SOCKET: listener.address
  }
}
