import * as Schema from "effect/Schema"

/** Bytes that need not be in memory. A `Blob` is one, and so is what `fs.openAsBlob` gives. */
export interface Content {
  readonly size: number
  /** A media type. */
  readonly type: string
  readonly stream: () => ReadableStream<Uint8Array>
  /** With it, a download answers range requests, as video players need. */
  readonly slice?: ((start: number, end: number) => Content) | undefined
  /** The file name of a download. */
  readonly name?: string | undefined
}

/** As a route's output, a download. As its input field `content`, an upload: its other fields then go in the URL. */
export const Content = Schema.declare(
  (it): it is Content => typeof it === "object" && it !== null && "stream" in it && "size" in it,
  { identifier: "Content" }
)

export const bytesOf = async (content: Content): Promise<Uint8Array> =>
  new Uint8Array(await new Response(content.stream()).arrayBuffer())
