import { execFile } from "node:child_process"
import { statSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { closure } from "@vera/core/plain"
import { loadProject, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"

const ask = (program: string, ...args: Array<string>) =>
  Effect.tryPromise(async (signal) => (await promisify(execFile)(program, args, { signal })).stdout.trim())

/** Node's first argument that is no option and no option's value. */
const scriptIn = (command: string) =>
  /^\S*\bnode\w*(?: +(?:(?:-r|--require|--import|--(?:experimental-)?loader|--env-file) +\S+|-\S+))* +(?:\.\/)?([^-\s]\S*)/.exec(
    command
  )?.[1]

/** The script that serves a local URL, and a time by which its process had started. */
const findListener = (url: string) =>
  Effect.gen(function* () {
    const { port, protocol } = new URL(url)
    const pids = yield* ask("lsof", "-t", `-iTCP:${port || protocol.slice(0, -1)}`, "-sTCP:LISTEN")
    const answer = yield* ask("ps", "-ww", "-o", "etime=", "-o", "args=", "-p", pids.split("\n").at(-1) ?? "")
    const [, days = 0, hours = 0, minutes, seconds, command = ""] =
      /^(?:(\d+)-)?(?:(\d+):)?(\d+):(\d+) +(.*)/.exec(answer) ?? []
    const age = ((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds)
    return { script: scriptIn(command), startedByMs: Date.now() - age * 1000 }
  }).pipe(
    Effect.timeout("5 seconds"),
    Effect.orElseSucceed(() => undefined)
  )

/**
 * Those of `paths` that the Node server at a local URL imports, and that were saved after it started. A dev server,
 * which reloads code in its process, is no script of the repository, so nothing counts as missing from it.
 */
export const missingFromProcess = (workspace: Workspace, url: string, paths: ReadonlyArray<string>) =>
  Effect.gen(function* () {
    const { root, snapshot } = workspace
    const listener = paths.length > 0 ? yield* findListener(url) : undefined
    if (!listener?.script) return []
    const { script, startedByMs } = listener
    const entries = [...snapshot.files.keys()].filter(
      (path) => join(root, path) === script || `/${path}`.endsWith(`/${script}`)
    )
    const { graph } = yield* loadProject(workspace)
    const imported = closure(entries, (path) => graph.importsOf(path))
    const savedAtMs = (path: string) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0
    return paths.filter((path) => imported.has(path) && savedAtMs(path) > startedByMs)
  })
