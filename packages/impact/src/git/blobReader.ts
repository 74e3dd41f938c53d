import { setImmediate } from "node:timers/promises"
import * as Effect from "effect/Effect"
import { tryGit } from "./git.ts"

const readBatch = async (root: string, hashes: ReadonlySet<string>) => {
  const { stdout } = await Effect.runPromise(tryGit(root, ["cat-file", "--batch"], [...hashes, ""].join("\n")))
  const blobs = new Map<string, Buffer>()
  for (let offset = 0, end = stdout.indexOf(10); end >= 0; end = stdout.indexOf(10, offset)) {
    const [hash = "", kind, size] = stdout.toString("latin1", offset, end).split(" ")
    offset = end + 1 + (size ? Number(size) + 1 : 0)
    if (kind === "blob") blobs.set(hash, stdout.subarray(end + 1, offset - 1))
  }
  return blobs
}

/** Reads files out of git by hash; undefined for one that git does not have. Calls made together share a process. */
export const blobReader = (root: string): ((hash: string) => Promise<Buffer | undefined>) => {
  let batch: { hashes: Set<string>; blobs: Promise<Map<string, Buffer>> } | undefined
  const open = () => {
    const hashes = new Set<string>()
    const blobs = setImmediate().then(() => {
      batch = undefined
      return readBatch(root, hashes)
    })
    return { hashes, blobs }
  }
  return async (hash) => {
    if (!/^[0-9a-f]+$/.test(hash)) return undefined
    batch ??= open()
    batch.hashes.add(hash)
    return (await batch.blobs).get(hash)
  }
}
