import { randomBytes, randomUUID } from "node:crypto"
import { mkdtempSync, rmSync, utimesSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { runToPromise } from "@vera/core"
import { bytesOf } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as ManagedRuntime from "effect/ManagedRuntime"
import * as Stream from "effect/Stream"
import { afterAll, beforeAll, describe, expect, inject, it } from "vitest"
import { ArtifactStore, DiskArtifactStore, S3ArtifactStore } from "../src/index.ts"
import { keepHouse } from "../src/operation/Housekeeping.ts"
import { weed } from "./seaweed.ts"
import { outcomeOf, useServer } from "./testServer.ts"

const keysIn = async (store) => [...(await runToPromise(Stream.runCollect(store.list)))].map(({ key }) => key).sort()

const artifactStoreContract = (open) => {
  let [store, runtime, close] = []
  beforeAll(async () => {
    const opened = await open()
    close = opened.close
    runtime = ManagedRuntime.make(opened.layer)
    store = await runtime.runPromise(ArtifactStore)
  })
  afterAll(() => runtime?.dispose().then(close))
  const read = async (content) => Buffer.from(await bytesOf(content))
  const get = (key) => runToPromise(store.get(key, "video/webm"))

  it("gives back what was put, whole or in part", async () => {
    const bytes = randomBytes(3_000_000)
    await runToPromise(store.put("a/video.webm", new Blob([bytes])))
    const content = await get("a/video.webm")
    expect([content.size, content.type]).toEqual([bytes.length, "video/webm"])
    expect((await read(content)).equals(bytes)).toBe(true)
    expect(await read(content.slice(1000, 1100).slice(10, 20))).toEqual(bytes.subarray(1010, 1020))
    await runToPromise(store.put("a/empty", new Blob([])))
    expect(await read(await get("a/empty"))).toHaveLength(0)
  })

  it("keeps what was there when new content breaks off or is not of its stated size", async () => {
    await runToPromise(store.put("b/file", new Blob(["first"])))
    async function* broken() {
      yield* [new Uint8Array(5), new Uint8Array(1)]
      throw new Error("connection lost")
    }
    const sized = (size, text) => ({ size, type: "", stream: () => new Blob([text]).stream() })
    for (const content of [
      sized(10, "short"),
      sized(2, "long"),
      { size: 10, stream: () => ReadableStream.from(broken()) }
    ])
      expect(await outcomeOf(runToPromise(store.put("b/file", content)))).toBe("store_unavailable")
    expect(`${await read(await get("b/file"))}`).toBe("first")
  })

  it("lists and removes, and knows what is absent", async () => {
    expect(await keysIn(store)).toEqual(["a/empty", "a/video.webm", "b/file"])
    for (const key of ["a/empty", "a/empty", "never/there"]) await runToPromise(store.remove(key))
    expect(await get("a/empty")).toBeUndefined()
    expect(await keysIn(store)).toEqual(["a/video.webm", "b/file"])
  })

  it("refuses a key that could leave its place", async () => {
    for (const key of ["../x", "a/../b/file", "/a", "a\\b", "a\0"])
      expect(await outcomeOf(get(key))).toBe("store_unavailable")
  })
}

describe("on disk", () =>
  artifactStoreContract(async () => {
    const folder = mkdtempSync(join(tmpdir(), "vera-artifacts-"))
    return { layer: DiskArtifactStore(join(folder, "artifacts")), close: () => rmSync(folder, { recursive: true }) }
  }))

describe.skipIf(!weed)("on S3", () =>
  artifactStoreContract(async () => ({ layer: S3ArtifactStore("s3://vera/some/prefix", inject("s3Config")) }))
)

describe("retention", () => {
  const server = useServer("embedded", { retentionDays: 7 })

  it("removes old files of runs and all of a deleted project's, and nothing that it does not know", async () => {
    const { api, workspaceId, projectId } = await server.workspace()
    const doomed = await api.projects.create({ name: "Doomed" })
    const [own, store] = [`${workspaceId}/${projectId}`, await server.run(ArtifactStore)]
    const kept = [`${own}/runs/new`, `${own}/radar/old`, `${randomUUID()}/${randomUUID()}/runs/old`, "notes/old"]
    for (const key of [...kept, `${own}/runs/old`, `${workspaceId}/${doomed.id}/radar/new`]) {
      await runToPromise(store.put(key, new Blob(["x"])))
      const savedAt = new Date(Date.now() - (key.endsWith("old") ? 8 : 6) * 86_400_000)
      utimesSync(join(server.settings.dataDir, "artifacts", key), savedAt, savedAt)
    }
    await api.projects.remove({ projectId: doomed.id })
    await server.run(Effect.asVoid(keepHouse))
    expect(await keysIn(store)).toEqual(kept.sort())
  })
})
