import { digest } from "../digest.ts"

export interface LockedPackage {
  name: string
  /** Of the version, the source if that is no registry, and any patch. */
  hash: string
  /** By algorithm, since formats differ in the ones that they record. */
  integrity: Record<string, string>
  edges: LockEdge[]
  /** Locked even when nothing depends on it, as a workspace folder is. */
  isImplied?: boolean
}

export interface LockEdge {
  /** The name under which the package is imported. */
  name: string
  /** An index into `packages`. */
  to: number
  peer?: "required" | "optional"
}

export interface LockOutline {
  packages: LockedPackage[]
  /** The direct dependencies of each workspace folder, if the format lists them. */
  importers?: Record<string, LockEdge[]>
  /** Otherwise, what a direct dependency could resolve to. `range` is a hash; without one, any range does. */
  entries?: Array<LockEdge & { range?: string; isRequired: boolean }>
  hasPeers: boolean
  /** An entry that nothing depends on is not installed. */
  skipsStrays?: boolean
  /** A hash of what is locked for the installation as a whole. */
  setup?: string
}

export const lockedPackage = (
  name: string,
  found: { version?: string; source?: string; patch?: string; integrity?: string }
): LockedPackage => {
  const { version = "", source = "", patch = "", integrity = "" } = found
  // A mirror serves the same tarball from another address.
  const origin = /^https?:.*\/-\/.*\.tgz(#\w*)?$/.test(source) ? "" : source
  const sums = integrity.split(/\s+/).filter(Boolean)
  return {
    name,
    hash: digest(`${name} ${version} ${origin} ${patch}`),
    integrity: Object.fromEntries(sums.map((sum) => [sum.split("-")[0], digest(sum)])),
    edges: []
  }
}

export interface PeerFields {
  peerDependencies?: Record<string, string>
  peerDependenciesMeta?: Record<string, { optional?: boolean | string }>
}

export const peerKind = (entry: PeerFields, name: string): Pick<LockEdge, "peer"> => {
  if (String(entry.peerDependenciesMeta?.[name]?.optional) === "true") return { peer: "optional" }
  return entry.peerDependencies?.[name] === undefined ? {} : { peer: "required" }
}

/** Splits `@scope/name@range` at the `@` that ends the name. */
export const splitDescriptor = (descriptor: string): [name: string, range: string] => {
  const at = descriptor.indexOf("@", 1)
  return at < 0 ? [descriptor, ""] : [descriptor.slice(0, at), descriptor.slice(at + 1)]
}
