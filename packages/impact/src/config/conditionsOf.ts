import { folderOfSuite } from "@vera/catalog"
import type { FootprintHead } from "@vera/core"
import { canonical } from "@vera/core/plain"
import { digest } from "../digest.ts"
import type { Checkout, Workspace } from "../Workspace.ts"

/**
 * The digest of what an environment sets for a suite that can send its tests through other code, if it sets anything.
 * Where the app runs is left out, so that a preview can use the footprints of a local run.
 */
export const conditionsOf = (
  { environment, homes }: Pick<Checkout, "environment" | "homes">,
  suite: string
): string | undefined => {
  const home = homes.find(({ folder }) => folder === folderOfSuite({ config: suite }))
  const { variables = {} } = home?.environment ?? environment
  const { role, emulate = {} } = home?.environment ?? {}
  const set = [...Object.keys(variables), ...Object.keys(emulate)]
  return role || set.length > 0 ? digest(canonical({ variables, role, emulate })) : undefined
}

/** Tells the footprints that vouch for a run in this environment. A server's own takes any, since runs there record none. */
export const comparableIn = (workspace: Workspace): ((row: FootprintHead) => boolean) => {
  const wanted = new Map(workspace.suites.map(({ config }) => [config, conditionsOf(workspace, config)]))
  return (row) => workspace.isServersEnvironment || row.conditions === wanted.get(row.suite)
}
