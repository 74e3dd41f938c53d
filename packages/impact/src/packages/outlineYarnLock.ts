import { append } from "@vera/core/plain"
import { parseSyml } from "@yarnpkg/parsers"
import { digest } from "../digest.ts"
import { type LockEdge, type LockOutline, lockedPackage, splitDescriptor } from "./LockOutline.ts"

interface Entry {
  version?: string
  resolved?: string
  resolution?: string
  integrity?: string
  checksum?: string
  cacheKey?: string
  dependencies?: Record<string, string>
  optionalDependencies?: Record<string, string>
}

const plainKey = (name: string, range: string) => `${name}@${range.replace(/^npm:/, "")}`

export const outlineYarnLock = (text: string): LockOutline => {
  const { __metadata: berry, ...lock }: Record<string, Entry> = parseSyml(text)
  // The parser gives each descriptor of a classic entry its own key, and leaves Berry's joined by commas.
  const all = Object.entries(lock).map(([key, entry]) => {
    if (typeof entry?.version !== "string") throw new Error("A yarn.lock entry has no version.")
    const descriptors = key.split(/, */).map(splitDescriptor)
    const [alias = "", range = ""] = descriptors[0] ?? []
    const [name, reference] = splitDescriptor(entry.resolution ?? /^npm:(.+@.*)/.exec(range)?.[1] ?? alias)
    return { entry, descriptors, name, reference: berry ? reference : "" }
  })

  // Dependents name the unpatched package, so a patch counts as part of it.
  const patches = new Map<string, string[]>()
  for (const { name, reference, entry } of all) {
    if (reference.startsWith("patch:") && !/#(~|optional!)?builtin</.test(reference)) {
      append(patches, `${name}@${entry.version}`, /hash=(\w+)/.exec(reference)?.[1] ?? reference)
    }
  }
  const byDescriptor = new Map<string, number>()
  const byName = new Map<string, number[]>()
  for (const [index, { descriptors }] of all.entries()) {
    for (const [name, range] of descriptors) byDescriptor.set(plainKey(name, range), index)
    for (const name of new Set(descriptors.map(([name]) => name))) append(byName, name, index)
  }

  const required = new Set<string>()
  const edgesOf = (entry: Entry): LockEdge[] =>
    Object.entries({ ...entry.dependencies, ...entry.optionalDependencies }).flatMap(([name, range]) => {
      if (typeof range !== "string") throw new Error("A yarn.lock dependency has no range.")
      required.add(plainKey(name, range))
      const exact = byDescriptor.get(plainKey(name, range))
      // `resolutions` in package.json can send a range to any entry of that name.
      return (exact === undefined ? (byName.get(name) ?? []) : [exact]).map((to) => ({ name, to }))
    })

  const importers: Record<string, LockEdge[]> = {}
  const packages = all.map(({ entry, name, reference }) => {
    const folder = /^workspace:(.*)/.exec(reference)?.[1]
    if (folder !== undefined) {
      importers[folder === "." ? "" : folder] = edgesOf(entry)
      return { ...lockedPackage(name, { source: reference }), isImplied: true }
    }
    // Berry's checksum is of its own archive, which differs from one cache key to the next.
    const checksum = entry.checksum && `${berry?.cacheKey}-${entry.checksum.replace(/.*\//, "")}`
    const locked = lockedPackage(name, {
      version: entry.version,
      source: entry.resolved ?? (/^(npm|patch):/.test(reference) ? "" : reference),
      patch: patches.get(`${name}@${entry.version}`)?.sort().join(),
      integrity: entry.integrity ?? checksum ?? entry.resolved?.match(/#(\w+)$/)?.[1]?.replace(/^/, "hex-")
    })
    return { ...locked, edges: edgesOf(entry), isImplied: reference.startsWith("patch:") }
  })
  if (berry) return { packages, importers, hasPeers: false }
  const entries = all.flatMap(({ descriptors }, to) =>
    descriptors.map(([name, range]) => ({
      name,
      to,
      range: digest(range),
      isRequired: required.has(plainKey(name, range))
    }))
  )
  return { packages, entries, hasPeers: false }
}
