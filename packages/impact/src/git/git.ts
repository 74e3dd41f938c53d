import { execFile } from "node:child_process"
import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"

export interface GitResult {
  readonly code: number
  readonly stdout: Buffer
  readonly stderr: string
}

/** A hook gets these for the top folder. In any other, git would take that folder for the top. */
const outsideHooks = { GIT_DIR: undefined, GIT_INDEX_FILE: undefined }

/** Runs git. A non-zero exit is a result; only a git that cannot start is an error. */
export const tryGit = (cwd: string, args: ReadonlyArray<string>, input?: string) =>
  Effect.async<GitResult, VeraError>((resume, signal) => {
    // Optional locks would make `status` write the index, and collide with the user's own git.
    const env = {
      ...process.env,
      ...(!process.env.GIT_WORK_TREE && outsideHooks),
      GIT_OPTIONAL_LOCKS: "0",
      LC_ALL: "C"
    }
    const child = execFile(
      "git",
      args,
      { cwd, env, signal, encoding: "buffer", maxBuffer: 2 ** 31 },
      (error, stdout, stderr) => {
        const code = error ? error.code : 0
        if (typeof code === "number") return resume(Effect.succeed({ code, stdout, stderr: `${stderr}`.trim() }))
        const message = `Cannot run git in ${cwd} (${code ?? error?.signal}). Check that git is installed and that the folder exists.`
        resume(new VeraError({ code: "git_failed", message, cause: error }))
      }
    )
    child.stdin?.on("error", () => {}).end(input)
  })

/** Runs git for its output. */
export const git = (cwd: string, args: ReadonlyArray<string>, input?: string): Effect.Effect<string, VeraError> =>
  Effect.flatMap(tryGit(cwd, args, input), ({ code, stdout, stderr }) =>
    code === 0
      ? Effect.succeed(`${stdout}`)
      : new VeraError({ code: "git_failed", message: `"git ${args[0]}" failed: ${stderr}` })
  )

/** The records of a `-z` output. */
export const records = (output: string): Array<string> => output.split("\0").slice(0, -1)
