import { takeInventory, type Workspace } from "@vera/impact"

/** What no test protects, by the footprints as they were recorded. */
export interface Gaps {
  /** Without a footprint, no file can be judged and none is listed. */
  readonly isRecorded: boolean
  /** The app's files with functions that no test ran, the most first. */
  readonly files: ReadonlyArray<{ readonly path: string; readonly functions: ReadonlyArray<string> }>
}

export const findGaps = async (workspace: Workspace): Promise<Gaps> => {
  const { evidence } = workspace
  const files = (await takeInventory(workspace, evidence)).files.flatMap(({ path, functions }) => {
    const ran = new Set([...evidence.members("browser", path), ...evidence.members("server", path)])
    const unreached = functions.flatMap(({ name }) => (ran.has(name) ? [] : name))
    return unreached.length > 0 ? { path, functions: unreached } : []
  })
  return { isRecorded: evidence.rows.length > 0, files: files.sort((a, b) => b.functions.length - a.functions.length) }
}
