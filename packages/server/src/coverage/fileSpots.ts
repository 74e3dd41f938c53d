import { append, count } from "@vera/core/plain"
import type { Evidence } from "@vera/impact/maps"
import type { CoverageStatus, Inventory } from "@vera/sdk/api"
import { type Spot, together } from "./Spot.ts"

const ofFunctions = (reached: number, size: number) => `${reached} of ${count(size, "function")} ran`

const fileSpot = (evidence: Evidence, path: string, listed: Inventory["files"][number]["functions"] | undefined) => {
  const channels = ["browser", "server"].filter((channel) => evidence.knows(channel, path))
  const usersOf = (name: string) =>
    together(channels.map((channel) => ({ rows: evidence.used(channel, path, name), keys: [] })))
  const ran = new Set(channels.flatMap((channel) => evidence.members(channel, path)))
  // The build holds no code for these, so no run can show them.
  const erased = new Set(evidence.knows("erased", path) ? evidence.members("erased", path) : [])
  const functions =
    listed?.filter(({ name }) => ran.has(name) || !erased.has(name)) ??
    Array.from(ran, (name) => ({ name, line: null }))
  const reached = functions.filter(({ name }) => ran.has(name)).length

  const judge = (): [CoverageStatus, string] => {
    if (channels.length === 0) return ["uncovered", "No test loads it"]
    if (reached === 0 && evidence.knows("opaque", path))
      return ["partial", "Tests load it, but its functions cannot be told apart"]
    if (!listed) return ["partial", `${reached} of its functions ran; how many it has is not known`]
    if (functions.length === 0) return ["covered", "Tests load it, and it has no functions"]
    const status = reached === functions.length ? "covered" : reached > 0 ? "partial" : "uncovered"
    return [status, ofFunctions(reached, functions.length)]
  }
  const [status, detail] = judge()
  return {
    key: path,
    name: path,
    isFolder: false,
    status,
    detail,
    size: functions.length,
    reached,
    reachers(known = 0n) {
      const loaders = usersOf("")
      // Nearly every test loads a bundled file, so loading counts only where there is no function to run.
      if (functions.length === 0 || evidence.knows("opaque", path)) return loaders
      return together((loaders.rows & ~known) === 0n ? [] : [...ran].map(usersOf))
    },
    parts: () => functions.map((it) => ({ ...it, reachers: usersOf(it.name) }))
  } satisfies Spot
}

/** The inventory's files. Until a checkout has sent one, the scripts that footprints name. */
export const fileSpots = (evidence: Evidence, inventory: Inventory | undefined): Array<Spot> =>
  inventory?.files.map(({ path, functions }) => fileSpot(evidence, path, functions)) ??
  Array.from(new Set([...evidence.subjects("browser"), ...evidence.subjects("server")]), (path) =>
    fileSpot(evidence, path, undefined)
  )

const folderSpot = (key: string, files: ReadonlyArray<Spot>): Spot => {
  const sum = (field: "size" | "reached") => files.reduce((total, it) => total + it[field], 0)
  const status = files.every((it) => it.status === files[0]?.status) ? files[0]?.status : undefined
  const gaps = files.filter((it) => it.status !== "covered").length
  return {
    key,
    name: key,
    isFolder: true,
    status: status ?? "partial",
    detail: `${ofFunctions(sum("reached"), sum("size"))}; ${gaps > 0 ? `gaps in ${gaps} of ${files.length} files` : "no gaps"}`,
    size: sum("size"),
    reached: sum("reached"),
    reachers: () => ({ rows: files.reduce((rows, it) => rows | it.reachers(rows).rows, 0n), keys: [] }),
    parts: () => []
  }
}

const sharedFolder = (files: ReadonlyArray<Spot>) =>
  files
    .map(({ key }) => key.split("/").slice(0, -1))
    .reduce((shared, parts) => {
      const differs = shared.findIndex((part, at) => part !== parts[at])
      return differs < 0 ? shared : shared.slice(0, differs)
    })
    .join("/")

/** A folder's own files and its folders. A folder that holds only another is skipped over. */
export const entriesOf = (files: ReadonlyArray<Spot>, folder: string): Array<Spot> => {
  const prefix = folder && `${folder}/`
  const groups = new Map<string, Array<Spot>>()
  for (const file of files) {
    if (!file.key.startsWith(prefix)) continue
    const [first = ""] = file.key.slice(prefix.length).split("/")
    append(groups, first, file)
  }
  return Array.from(groups.values(), (group) => {
    const [only, other] = group
    const spot = only && !other ? only : folderSpot(sharedFolder(group), group)
    return { ...spot, name: spot.key.slice(prefix.length) }
  })
}
