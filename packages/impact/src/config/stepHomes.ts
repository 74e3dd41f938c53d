import { existsSync } from "node:fs"
import { join } from "node:path"
import { placeOfStepFile, type StepHome, stepFolder } from "@vera/catalog"
import type { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import { chooseEnvironment, readSettings } from "./readSettings.ts"

/** A folder's step tests, with the environment that its own settings, or the nearest above, give them. */
export interface Home extends StepHome {
  readonly environmentName: string | undefined
  /** All that there are to choose from. */
  readonly environmentNames: ReadonlyArray<string>
}

export const openHome = (root: string, folder: string, env: string | undefined): Effect.Effect<Home, VeraError> =>
  Effect.gen(function* () {
    const settings = yield* readSettings(root, join(root, folder))
    const environmentNames = Object.keys(settings.config.environments ?? {})
    const environmentName = env ?? (environmentNames.length === 1 ? environmentNames[0] : undefined)
    return { folder, environment: yield* chooseEnvironment(settings, env), environmentName, environmentNames }
  })

/** The folders with step tests that are at or below `top`. */
export const findHomes = (root: string, top: string, files: Iterable<string>, env: string | undefined) => {
  const folders = new Set([top])
  for (const path of files) {
    const place = path.includes(".vera/tests/") && path.startsWith(top && `${top}/`) ? placeOfStepFile(path) : undefined
    if (place) folders.add(place.folder)
  }
  const present = [...folders].filter((folder) => existsSync(join(root, stepFolder(folder, "tests"))))
  return Effect.forEach(present, (folder) => openHome(root, folder, env))
}
