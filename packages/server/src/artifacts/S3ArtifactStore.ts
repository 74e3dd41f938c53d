import { Readable } from "node:stream"
import { ReadableStream } from "node:stream/web"
import type { S3ClientConfig } from "@aws-sdk/client-s3"
import type { Content } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { storeUnavailable } from "../database/Database.ts"
import { ArtifactStore, checkedKey } from "./ArtifactStore.ts"
import { exactBytes } from "./exactBytes.ts"

/** `url` is `s3://bucket/prefix`. Credentials and region come from `config`, or from where AWS's own tools find them. */
export const S3ArtifactStore = (url: string, config: S3ClientConfig = {}) =>
  Layer.scoped(
    ArtifactStore,
    Effect.gen(function* () {
      const [Bucket, ...folders] = url.slice("s3://".length).split("/").filter(Boolean)
      const Prefix = folders.map((it) => `${it}/`).join("")
      const unavailable = storeUnavailable(
        `Cannot use ${url}`,
        "Check the bucket, VERA_S3_ENDPOINT and the AWS credentials."
      )
      const attempt = <A>(action: (abortSignal: AbortSignal) => Promise<A>) =>
        Effect.tryPromise({ try: action, catch: unavailable })
      const { S3, NotFound, paginateListObjectsV2 } = yield* Effect.promise(() => import("@aws-sdk/client-s3"))
      const compatible: S3ClientConfig = {
        forcePathStyle: true,
        region: process.env.AWS_REGION ?? "us-east-1",
        // Not every compatible server reads the trailing checksums that AWS does.
        requestChecksumCalculation: "WHEN_REQUIRED"
      }
      // Failures come back as errors, and the client's own notes would break the lines of the log.
      const logger = { debug() {}, info() {}, warn() {}, error() {} }
      const requestHandler = { connectionTimeout: 5000, socketTimeout: 60_000 }
      const s3 = yield* Effect.acquireRelease(
        Effect.sync(
          () =>
            new S3({
              requestHandler,
              logger,
              expectContinueHeader: false,
              ...(config.endpoint && compatible),
              ...config
            })
        ),
        (s3) => Effect.sync(() => s3.destroy())
      )
      yield* attempt((abortSignal) => s3.listObjectsV2({ Bucket, Prefix, MaxKeys: 1 }, { abortSignal }))

      const placeOf = (key: string) => ({ Bucket, Key: Prefix + checkedKey(key) })

      async function* read(key: string, start: number, end: number) {
        if (start < end)
          yield* (await s3.getObject({ ...placeOf(key), Range: `bytes=${start}-${end - 1}` })).Body as Readable
      }
      const contentOf = (key: string, type: string, start: number, end: number): Content => ({
        type,
        size: end - start,
        stream: () => ReadableStream.from(read(key, start, end)),
        slice: (from, to) => contentOf(key, type, Math.min(start + from, end), Math.min(start + to, end))
      })
      async function* list() {
        for await (const page of paginateListObjectsV2({ client: s3 }, { Bucket, Prefix }))
          for (const { Key = "", LastModified = new Date() } of page.Contents ?? [])
            yield { key: Key.slice(Prefix.length), savedAtMs: LastModified.getTime() }
      }

      return {
        put: (key, content) =>
          attempt((signal) => {
            // The client would wait for ever on a body that has failed.
            const broken = new AbortController()
            const Body = Readable.from(exactBytes(content)).on("error", (error) => broken.abort(error))
            const abortSignal = AbortSignal.any([signal, broken.signal])
            return s3.putObject({ ...placeOf(key), Body, ContentLength: content.size }, { abortSignal })
          }).pipe(Effect.asVoid),
        get: (key, type) =>
          attempt(async (abortSignal) =>
            s3.headObject(placeOf(key), { abortSignal }).then(
              ({ ContentLength = 0 }) => contentOf(key, type, 0, ContentLength),
              (error) => (error instanceof NotFound ? undefined : Promise.reject(error))
            )
          ),
        remove: (key) => Effect.asVoid(attempt((abortSignal) => s3.deleteObject(placeOf(key), { abortSignal }))),
        list: Stream.suspend(() => Stream.fromAsyncIterable(list(), unavailable))
      }
    })
  )
