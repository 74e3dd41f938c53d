export interface ManifestOutline {
  name?: string
  /** Of all kinds. A range that is a URL is hashed, since it may hold a token. */
  dependencies: Record<string, string>
  /** `calls` includes a script's pre and post scripts. */
  scripts: Record<string, { hash: string; files: string[]; calls: string[] }>
  /** Hashes of the other fields that can affect a build or a run. */
  fields: Record<string, string>
}

const changedKeys = <T>(before: Record<string, T> = {}, after: Record<string, T> = {}): string[] =>
  Object.keys({ ...before, ...after })
    .filter((key) => before[key] !== after[key])
    .sort()

const scriptHashes = (outline: ManifestOutline | undefined) =>
  Object.fromEntries(Object.entries(outline?.scripts ?? {}).map(([name, { hash }]) => [name, hash]))

export const changedManifest = (
  before: ManifestOutline | undefined,
  after: ManifestOutline | undefined
): { dependencies: string[]; scripts: string[]; fields: string[] } => ({
  dependencies: changedKeys(before?.dependencies, after?.dependencies),
  scripts: changedKeys(scriptHashes(before), scriptHashes(after)),
  fields: changedKeys(before?.fields, after?.fields)
})
