import { posix } from "node:path"
import { pathMatcher } from "../config/readSettings.ts"
import { isScript, isSource } from "../fileKinds.ts"
import { listFunctions } from "../outline/listFunctions.ts"
import type { Workspace } from "../Workspace.ts"
import type { Evidence } from "./Evidence.ts"

const isAppCode = (path: string) => isScript(path) && isSource(path)

/**
 * The app's source files with their functions, and the rules with the tests that claim them. The app is the files that
 * a test loaded, and the scripts beside or below those.
 */
export const takeInventory = async ({ snapshot, outlines, settings, suites }: Workspace, evidence: Evidence) => {
  const loaded = new Set([...evidence.subjects("browser"), ...evidence.subjects("server")].filter(isScript))
  const folders = new Set(Array.from(loaded, (path) => posix.dirname(path)))
  const isBelow = (path: string): boolean => {
    const folder = posix.dirname(path)
    return folder !== "." && (folders.has(folder) || isBelow(folder))
  }
  const inApp = [...snapshot.files.keys()].filter((path) => loaded.has(path) || (isAppCode(path) && isBelow(path)))
  const files = (await listFunctions(outlines, inApp)).filter((it) => it.functions.length > 0 || loaded.has(it.path))
  const [paths, tests] = [files.map(({ path }) => path), suites.flatMap((suite) => suite.tests)]
  const rules = settings.rules.map(({ id, statement, paths: globs, routes = [] }) => ({
    key: id,
    statement,
    paths: paths.filter(pathMatcher(settings, globs)),
    routes,
    tests: tests.flatMap((test) => (!test.isSkipped && test.tags.includes(`rule:${id}`) ? test.id : []))
  }))
  return { files, rules }
}
