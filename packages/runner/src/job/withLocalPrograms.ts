import { npmRunPathEnv } from "npm-run-path"

/** Lets a command in `cwd` find the project's own programs, as under `npx`, however Vera was started. */
export const withLocalPrograms = (env: NodeJS.ProcessEnv, cwd: string): NodeJS.ProcessEnv =>
  npmRunPathEnv({ env, cwd, addExecPath: false })
