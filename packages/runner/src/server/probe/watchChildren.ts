import childProcess, { ChildProcess } from "node:child_process"
import { syncBuiltinESMExports } from "node:module"
import { resolve } from "node:path"
import { isOwnPath, repositoryPath } from "@vera/catalog/inside"
import { around } from "../../inside/onAssign.ts"
import type { ProbeLog } from "./ProbeLog.ts"
import type { Timeline } from "./Timeline.ts"

interface Options {
  readonly cwd?: unknown
  readonly env?: NodeJS.ProcessEnv | undefined
}

/**
 * A Node child that inherits the environment records itself. Any other child is opaque: a repository file that its
 * command names counts as read, and a script among those, which may load more, is a gap.
 */
export const watchChildren = (root: string, timeline: Timeline, log: ProbeLog): void => {
  const onSpawn = log.guard((command: ReadonlyArray<unknown>, cwd: unknown, inherits: boolean) => {
    const words = command.flat().flatMap((word) => (typeof word === "string" ? [word, ...word.split(/[\s"']+/)] : []))
    for (const word of words.filter((it) => /^[^-].*\.\w+$/.test(it))) {
      const path = repositoryPath(root, resolve(typeof cwd === "string" ? cwd : "", word))
      const isNode = /\.[cm]?[jt]s$/.test(path)
      if (!isOwnPath(path) || (isNode && inherits)) continue
      timeline.noteRead({ path, requests: [], keepers: [] })
      if (isNode || /\.(py|rb|php|pl|go|sh)$/.test(path))
        timeline.open().facts.addGap(["server"], { kind: "unrecorded-server", subject: path })
    }
  })
  const inherits = (env: NodeJS.ProcessEnv) =>
    Boolean(env.VERA_SOCKET) && env.NODE_OPTIONS?.includes("preload.cjs") === true

  around<[Options & { args?: Array<string>; envPairs?: Array<string> }], unknown>(
    ChildProcess.prototype,
    "spawn",
    (spawn, args) => {
      const { args: command = [], cwd, envPairs = [] } = args[0] ?? {}
      onSpawn(command, cwd, inherits(Object.fromEntries(envPairs.map((pair) => pair.split(/=(.*)/s)))))
      return spawn(...args)
    }
  )
  for (const name of ["spawnSync", "execSync", "execFileSync"])
    around<Array<unknown>, unknown>(childProcess, name, (spawn, args) => {
      const options: Options = args.find((it) => it && typeof it === "object" && !Array.isArray(it)) ?? {}
      onSpawn(args, options.cwd, inherits(options.env ?? process.env))
      return spawn(...args)
    })
  syncBuiltinESMExports()
}
