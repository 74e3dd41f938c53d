import { existsSync, realpathSync, statSync } from "node:fs"
import { dirname, join, posix } from "node:path"
import { placeOfStepFile, repositoryPath, type StepHome, stepFolder } from "@vera/catalog"
import { type Environment, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import { chooseEnvironment, nameOfEnvironment, readSettings } from "./readSettings.ts"
import type { Settings } from "./Settings.ts"

/** A folder's step tests, with the environment that its own settings, or the nearest above, give them. */
export interface Home extends StepHome {
  /** The folder's absolute path, by which its roles are kept. It stays the same in an audit's copy. */
  readonly path: string
  readonly projectId: string | undefined
  readonly environmentName: string | undefined
  /** All that there are to choose from. */
  readonly environmentNames: ReadonlyArray<string>
}

/** An environment that the settings do not hold, such as a server's. */
export interface NamedEnvironment {
  readonly name: string
  readonly environment: Environment
}

export type EnvironmentChoice = string | NamedEnvironment | undefined

export const openHome = (root: string, folder: string, env: EnvironmentChoice): Effect.Effect<Home, VeraError> =>
  Effect.gen(function* () {
    const settings = yield* readSettings(root, join(root, folder))
    const { environments = {}, projectId } = settings.config
    const environment = typeof env === "object" ? env.environment : yield* chooseEnvironment(settings, env)
    const environmentNames = Object.keys(environments)
    const environmentName = typeof env === "object" ? env.name : nameOfEnvironment(settings, environment)
    return { folder, path: join(root, folder), projectId, environment, environmentName, environmentNames }
  })

const isHome = (folder: string) =>
  ["config.json", "tests", "groups"].some((name) => existsSync(join(folder, ".vera", name)))

/** The nearest folder, from `cwd` up to the root, that has settings, tests or groups; else the root. */
export const nearestHome = (root: string, cwd: string): string => {
  const parts = repositoryPath(root, realpathSync.native(cwd)).split("/")
  while (parts.length > 0 && !isHome(join(root, ...parts))) parts.pop()
  return parts.join("/")
}

/** What stands for the repository's root where there is none: the nearest folder with a `.vera`, or else `cwd`. */
export const rootWithoutGit = (cwd: string): string => {
  const start = realpathSync.native(cwd)
  // Settings can start a command, so those of another user above, as in a shared temporary folder, do not count.
  const isOwn = (folder: string) => statSync(join(folder, ".vera")).uid === statSync(start).uid
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder))
    if (isHome(folder) && isOwn(folder)) return folder
  return start
}

/** The folders with step tests that the settings name, or else all at or below the settings' own. */
export const findHomes = (root: string, settings: Settings, files: Iterable<string>, env: EnvironmentChoice) => {
  const { folder: top, config } = settings
  if (config.steps?.folders)
    return Effect.forEach(config.steps.folders, (named) => {
      const folder = posix.join(top, named).replace(/^\.\/?$|\/$/, "")
      const message = `"steps.folders" names ${named}, which has no .vera/tests.`
      return existsSync(join(root, stepFolder(folder, "tests")))
        ? openHome(root, folder, env)
        : new VeraError({ code: "config_invalid", message })
    })
  const folders = new Set([top])
  for (const path of files) {
    const place = path.includes(".vera/tests/") && path.startsWith(top && `${top}/`) ? placeOfStepFile(path) : undefined
    if (place) folders.add(place.folder)
  }
  const present = [...folders].filter((folder) => existsSync(join(root, stepFolder(folder, "tests"))))
  return Effect.forEach(present, (folder) => openHome(root, folder, env))
}
