import { hash } from "node:crypto"
import { readdir, readFile, stat } from "node:fs/promises"
import { extname, join, relative, sep } from "node:path"
import { promisify } from "node:util"
import { gzip } from "node:zlib"
import { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as Response from "@effect/platform/HttpServerResponse"
import * as Effect from "effect/Effect"

const types: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".map": "application/json",
  ".webmanifest": "application/manifest+json",
  ".svg": "image/svg+xml",
  ".ttf": "font/ttf"
}

const prepare = async (bytes: Buffer) => ({
  bytes,
  gzipped: await promisify(gzip)(bytes),
  etag: `W/"${hash("sha1", bytes, "base64url")}"`
})

/**
 * Answers with a file of `folder`, or with undefined. A request only picks from the folder's listing, so it never
 * makes a path. Each file is read, passed through `edit` and compressed once for each build.
 */
export const staticFiles = (folder: () => string, edit = (_name: string, bytes: Buffer) => bytes) => {
  const list = async () => {
    const entries = await readdir(folder(), { recursive: true, withFileTypes: true }).catch(() => [])
    const paths = entries.filter(({ name }) => extname(name) in types).map((it) => join(it.parentPath, it.name))
    return new Map(paths.map((path) => [relative(folder(), path).replaceAll(sep, "/"), path]))
  }
  type Build = {
    mtimeMs: number | undefined
    listing: ReturnType<typeof list>
    files: Map<string, ReturnType<typeof prepare>>
  }
  let build: Build | undefined
  const read = async (name: string) => {
    const { mtimeMs } = await stat(folder()).catch(() => ({ mtimeMs: undefined }))
    if (!build || build.mtimeMs !== mtimeMs) build = { mtimeMs, listing: list(), files: new Map() }
    const { listing, files } = build
    const path = (await listing).get(name)
    if (path && !files.has(name)) {
      const file = readFile(path).then((bytes) => prepare(edit(name, bytes)))
      files.set(name, file)
      file.catch(() => files.delete(name))
    }
    return files.get(name)
  }
  return Effect.fnUntraced(function* (name: string, more: Record<string, string>) {
    const request = yield* HttpServerRequest
    const file = yield* Effect.promise(() => read(name))
    if (!file) return undefined
    const headers = { "cache-control": "no-cache", vary: "accept-encoding", etag: file.etag, ...more }
    if (request.headers["if-none-match"] === file.etag) return Response.empty({ status: 304, headers })
    const contentType = types[extname(name)] ?? ""
    return /\bgzip\b(?!;\s*q=0(\.0*)?(,|$))/.test(request.headers["accept-encoding"] ?? "")
      ? Response.uint8Array(file.gzipped, { contentType, headers: { ...headers, "content-encoding": "gzip" } })
      : Response.uint8Array(file.bytes, { contentType, headers })
  })
}
