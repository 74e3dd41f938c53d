import {
  type LockEdge,
  type LockOutline,
  lockedPackage,
  type PeerFields,
  peerKind,
  splitDescriptor
} from "./LockOutline.ts"

interface Entry extends PeerFields {
  name?: string
  version?: string
  resolved?: string
  integrity?: string
  link?: boolean
  dependencies?: Record<string, string>
  devDependencies?: Record<string, string>
  optionalDependencies?: Record<string, string>
}

interface TreeEntry extends Pick<Entry, "version" | "resolved" | "integrity"> {
  requires?: Record<string, string>
  dependencies?: Record<string, TreeEntry>
}

const flatten = (tree: Record<string, TreeEntry> = {}, parent = ""): Array<[string, Entry]> =>
  Object.entries(tree).flatMap(([key, entry]) => {
    const folder = `${parent}node_modules/${key}`
    const [name, version] = entry.version?.startsWith("npm:")
      ? splitDescriptor(entry.version.slice(4))
      : [key, entry.version]
    return [
      [folder, { ...entry, name, version, dependencies: entry.requires }],
      ...flatten(entry.dependencies, `${folder}/`)
    ]
  })

const installedName = (folder: string): string | undefined => /^(?:.*\/)?node_modules\/(.*)$/.exec(folder)?.[1]

export const outlineNpmLock = (text: string): LockOutline => {
  const lock: { lockfileVersion?: number; packages?: Record<string, Entry>; dependencies?: Record<string, TreeEntry> } =
    JSON.parse(text)
  if (![1, 2, 3].includes(lock.lockfileVersion ?? 0)) throw new Error("Unknown npm lockfile version.")
  const all = lock.packages ? Object.entries(lock.packages) : flatten(lock.dependencies)
  const installed = all.filter(([folder]) => installedName(folder))
  const indexes = new Map(installed.map(([folder], index) => [folder, index]))

  const find = (folder: string, name: string): number | undefined =>
    indexes.get(`${folder && `${folder}/`}node_modules/${name}`) ??
    (folder ? find(folder.slice(0, Math.max(0, folder.lastIndexOf("/"))), name) : undefined)

  const edgesOf = (folder: string, entry: Entry): LockEdge[] => {
    const own = {
      ...entry.dependencies,
      ...entry.optionalDependencies,
      ...(!installedName(folder) && entry.devDependencies)
    }
    return Object.keys({ ...entry.peerDependenciesMeta, ...entry.peerDependencies, ...own }).flatMap((name) => {
      const to = find(folder, name)
      return to === undefined ? [] : { name, to, ...(!(name in own) && peerKind(entry, name)) }
    })
  }

  const packages = installed.map(([folder, entry]) => ({
    ...lockedPackage(entry.name ?? installedName(folder) ?? "", { ...entry, source: entry.resolved }),
    edges: edgesOf(folder, entry),
    isImplied: entry.link
  }))
  if (lock.packages) {
    const folders = all.filter(([folder]) => !installedName(folder))
    const importers = Object.fromEntries(folders.map(([folder, entry]) => [folder, edgesOf(folder, entry)]))
    return { packages, importers, hasPeers: true }
  }
  const required = new Set(packages.flatMap(({ edges }) => edges.map(({ to }) => to)))
  const entries = Object.keys(lock.dependencies ?? {}).flatMap((name) => {
    const to = find("", name)
    return to === undefined ? [] : { name, to, isRequired: required.has(to) }
  })
  return { packages, entries, hasPeers: false }
}
