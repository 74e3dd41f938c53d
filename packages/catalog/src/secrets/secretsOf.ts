import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { parseEnv } from "node:util"
import type { Environment } from "@vera/core"
import * as Option from "effect/Option"
import { Secrets } from "./Secrets.ts"

export interface SecretSources {
  readonly root: string
  readonly environment?: Environment | undefined
  /** Env files besides those in `root`. A Playwright config or the app may load them. */
  readonly envFiles?: ReadonlyArray<string> | undefined
}

const envFilesIn = Option.liftThrowable((root: string) =>
  readdirSync(root).filter((name) => /^\.env(\.|$)/.test(name) && !/example|sample|template/.test(name))
)

/** The secrets of this process, of an environment and of env files. */
export const secretsOf = ({ root, environment = {}, envFiles = [] }: SecretSources): Secrets => {
  const read = Option.liftThrowable((path: string) => parseEnv(readFileSync(join(root, path), "utf8")))
  const own = { ...process.env, ...environment.variables, VERA_BASE_URL: environment.baseUrl }
  const paths = new Set([...Option.getOrElse(envFilesIn(root), () => []), ...envFiles])
  return new Secrets([own, ...[...paths].flatMap((path) => Option.toArray(read(path)))], environment.secrets)
}

/** The environment for a Playwright process. It names the declared secrets, which are masked in tests' titles. */
export const playwrightEnv = ({ variables, secrets = [] }: Environment = {}): NodeJS.ProcessEnv => ({
  ...process.env,
  ...variables,
  VERA_SECRETS: secrets.join()
})
