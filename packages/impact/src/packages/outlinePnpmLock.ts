import { FAILSAFE_SCHEMA, loadAll } from "js-yaml"
import { digest } from "../digest.ts"
import {
  type LockEdge,
  type LockOutline,
  lockedPackage,
  type PeerFields,
  peerKind,
  splitDescriptor
} from "./LockOutline.ts"

type References = Record<string, string | { version: string }>

interface Entry extends PeerFields {
  name?: string
  version?: string
  resolution?: { integrity?: string; tarball?: string; commit?: string; directory?: string }
  dependencies?: References
  devDependencies?: References
  optionalDependencies?: References
  configDependencies?: References
  packageManagerDependencies?: References
}

interface Lock extends Entry {
  lockfileVersion?: string
  importers?: Record<string, Entry>
  packages?: Record<string, Entry>
  snapshots?: Record<string, Entry>
  patchedDependencies?: Record<string, string | { hash: string }>
}

export const outlinePnpmLock = (text: string): LockOutline => {
  const documents = (loadAll(text, null, { schema: FAILSAFE_SCHEMA }) as Array<Lock | null>).filter((lock) => !!lock)
  // The project's document comes last; one before it locks pnpm itself and its config dependencies.
  const lock = documents.at(-1)
  if (!lock || !/^[569](\.|$)/.test(lock.lockfileVersion ?? "")) throw new Error("Unknown pnpm lockfile version.")
  const isV5 = lock.lockfileVersion?.startsWith("5")
  const patches = Object.entries(lock.patchedDependencies ?? {}).map(([descriptor, patch]) => ({
    target: splitDescriptor(descriptor),
    hash: typeof patch === "string" ? patch : patch.hash
  }))

  const installed = Object.entries(lock.snapshots ?? lock.packages ?? {}).map(([key, snapshot]) => {
    const id = key.replace(/\(.*/, "")
    const entry = { ...lock.packages?.[id], ...snapshot }
    const parts = isV5
      ? /\/((?:@[^/]+\/)?[^/]+)\/([^/_]+)[^/]*$/.exec(id)?.slice(1)
      : splitDescriptor(id.replace(/^\//, ""))
    const name = entry.name ?? parts?.[0] ?? digest(id)
    const version = entry.version ?? parts?.[1]
    const { integrity, tarball, commit, directory } = entry.resolution ?? {}
    const patch = patches
      .filter(({ target }) => target[0] === name && (target[1] === version || !/^\d+\.\d+\.\d+$/.test(target[1])))
      .map(({ hash }) => hash)
      .join()
    return {
      key,
      entry,
      locked: lockedPackage(name, { version, integrity, patch, source: commit ?? tarball ?? directory })
    }
  })
  const packages = installed.map(({ locked }) => locked)
  const indexes = new Map(installed.map(({ key }, index) => [key, index]))

  const edgesOf = (entry: Entry): LockEdge[] =>
    Object.entries({ ...entry.devDependencies, ...entry.dependencies, ...entry.optionalDependencies }).map(
      ([name, value]) => {
        const version = typeof value === "string" ? value : value.version
        const key = [`${name}@${version}`, `/${name}@${version}`, `/${name}/${version}`, version].find((k) =>
          indexes.has(k)
        )
        // A link to a workspace folder has no entry of its own.
        const to = indexes.get(key ?? "") ?? packages.push(lockedPackage(name, { version })) - 1
        return { name, to, ...peerKind(entry, name) }
      }
    )

  for (const { entry, locked } of installed) locked.edges = edgesOf(entry)
  const folders = Object.entries(lock.importers ?? { ".": lock })
  const importers = Object.fromEntries(
    folders.map(([folder, entry]) => [folder === "." ? "" : folder, edgesOf(entry ?? {})])
  )
  const config = documents.flatMap((document) => Object.entries(document.importers?.["."]?.configDependencies ?? {}))
  return {
    packages,
    importers,
    hasPeers: true,
    skipsStrays: true,
    setup: config.length > 0 ? digest(JSON.stringify(config)) : undefined
  }
}
