import { append } from "@vera/core/plain"
import { digest } from "../digest.ts"
import type { LockEdge, LockOutline } from "./LockOutline.ts"

export type Declared = ReadonlyMap<string, ReadonlyMap<string, string>>

/** Per workspace folder, the packages that its direct dependencies may be. `current` is given for an older lockfile. */
export const directDependencies = (
  lock: LockOutline,
  declared: Declared,
  current?: LockOutline
): Map<string, LockEdge[]> => {
  if (lock.importers) return new Map(Object.entries(lock.importers))
  const entries = lock.entries ?? []
  const byName = new Map<string, typeof entries>()
  for (const entry of entries) append(byName, entry.name, entry)

  // `declared` is of today. An entry that no package needed and that is now gone was a direct dependency then.
  const key = ({ name, range }: { name: string; range?: string }) => `${name} ${range}`
  const remaining = new Set((current?.entries ?? []).map(key))
  const names = new Set([...declared.values()].flatMap((ranges) => [...ranges.keys()]))
  const isFormer = (entry: (typeof entries)[number]) => !!current && !entry.isRequired && !remaining.has(key(entry))
  const removed = entries.filter((entry) => isFormer(entry) && !names.has(entry.name))

  return new Map(
    [...declared].map(([importer, ranges]) => {
      const edges = [...ranges].flatMap(([name, range]) => {
        const named = byName.get(name) ?? []
        // The outline of a manifest holds a URL range as its hash already.
        const likely = named.filter(
          (entry) => entry.range === digest(range) || entry.range === range || isFormer(entry)
        )
        return likely.length > 0 ? likely : named
      })
      return [importer, [...edges, ...removed]]
    })
  )
}
