import { existsSync, readFileSync } from "node:fs"
import { join, posix } from "node:path"
import { editJson, findConfigs } from "@vera/catalog"
import type { Settings } from "@vera/impact"
import { globSync } from "tinyglobby"
import { type AllNeeds, planEnvironments } from "./planEnvironments.ts"

export interface Project {
  readonly root: string
  readonly settings: Settings & { readonly home: string }
}

const hasPlaywright = (root: string) =>
  findConfigs(globSync("**/playwright.config.*", { cwd: root, ignore: "**/node_modules/**", deep: 5 })).length > 0

/**
 * The environments in which new tests run, and the config with what they lack, if it lacks anything.
 *
 * @param isOfPlaywright The base URL is the one that the repository's specs use already.
 */
export const planSettings = (needs: AllNeeds, { root, settings }: Project, isOfPlaywright: boolean) => {
  const { edits, environments } = planEnvironments(needs, settings.config, isOfPlaywright || !hasPlaywright(root))
  if (edits.length === 0) return { environments }
  const file = posix.join(
    Object.keys(settings.config).length > 0 ? settings.folder : settings.home,
    ".vera/config.json"
  )
  const text = edits.reduce(
    (edited, { path, value }) => editJson(edited, path, value, "last"),
    existsSync(join(root, file)) ? readFileSync(join(root, file), "utf8") : "{}\n"
  )
  return { environments, config: { file, text } }
}
