import { mkdirSync, writeFileSync } from "node:fs"
import { join, parse, resolve } from "node:path"
import type { Secrets } from "@vera/catalog/inside"
import type { Artifact } from "@vera/core/steps"

/** Writes redacted content into a folder, each under a name that is safe, unique and free of secrets. */
export const artifactWriter = (folder: string, secrets: Secrets) => {
  const artifacts: Array<Artifact> = []
  const taken = new Set<string>()
  const write = (wanted: Omit<Artifact, "path">, content: Uint8Array): void => {
    const safe = secrets.mask(wanted.name).replace(/[^\w.-]+/g, "-")
    const { name: stem, ext } = parse(safe.slice(-80).replace(/^[.-]+|\.+$/g, "") || "file")
    let name = stem + ext
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${stem}-${count}${ext}`
    taken.add(name.toLowerCase())
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, name), content)
    artifacts.push({ ...wanted, name, path: resolve(folder, name) })
  }
  return { write, artifacts }
}
