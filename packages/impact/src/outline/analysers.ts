import { posix } from "node:path"

/** Turns a file's text into an outline, and throws if it cannot. Its parser loads only when something needs parsing. */
export interface Analyser<A> {
  readonly name: string
  readonly load: () => Promise<(path: string, text: string) => A>
}

const analyser = <A>(name: string, load: Analyser<A>["load"]): Analyser<A> => ({ name, load })

export const modules = analyser("module", async () => (await import("../source/outlineModule.ts")).outlineModule)

export const styleSheets = analyser("styles", async () => (await import("../styles/outlineSheets.ts")).outlineSheets)

export const dataFiles = analyser("data", async () => (await import("../data/outlineData.ts")).outlineData)

export const lockfiles = analyser("lockfile", async () => {
  const { outlineLockfile } = await import("../packages/outlineLockfile.ts")
  return (path, text) => outlineLockfile(posix.basename(path), text)
})

export const manifests = analyser("manifest", async () => {
  const { outlineManifest } = await import("../packages/outlineManifest.ts")
  return (_, text) => outlineManifest(text)
})

export const routeFiles = analyser("routes", async () => (await import("../routes/outlineRoutes.ts")).outlineRoutes)
