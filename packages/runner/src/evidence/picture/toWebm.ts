import type { Size } from "./develop.ts"

export interface VideoFrame {
  readonly atMs: number
  /** A lossy WebP picture, which is one VP8 key frame. */
  readonly webp: Buffer
}

/** A step can take a few milliseconds, which nobody could watch. */
const minFrameMs = 400
const maxFrameMs = 3_000
const lastFrameMs = 1_000

const uint = (value: number) => {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}

/** A Matroska element: its id, its length in the eight-byte form, and its content. */
const element = (id: string, ...parts: ReadonlyArray<Buffer | number | string>) => {
  const content = Buffer.concat(parts.map((part) => (typeof part === "number" ? uint(part) : Buffer.from(part))))
  return Buffer.concat([Buffer.from(`${id}01000000`, "hex"), uint(content.length), content])
}

const keyFrame = (webp: Buffer) => {
  const chunk = webp.indexOf("VP8 ", 12)
  return webp.subarray(chunk + 8, chunk + 8 + webp.readUInt32LE(chunk + 4))
}

/** A WebM video of pictures of one size. It needs no encoder, and so no ffmpeg and no living browser. */
export const toWebm = (frames: ReadonlyArray<VideoFrame>, { width, height }: Size): Buffer => {
  let timeMs = 0
  // The last picture is shown twice, since a player ends where the last frame starts.
  const clusters = [...frames, ...frames.slice(-1)].map((frame, index) => {
    const gapMs = frame.atMs - (frames[index - 1] ?? frame).atMs
    if (index > 0) timeMs += index < frames.length ? Math.min(maxFrameMs, Math.max(minFrameMs, gapMs)) : lastFrameMs
    const blockHeader = Buffer.from([0x81, 0, 0, 0x80])
    return element("1f43b675", element("e7", timeMs), element("a3", blockHeader, keyFrame(frame.webp)))
  })
  const duration = Buffer.alloc(8)
  duration.writeDoubleBE(timeMs)
  const header = element("1a45dfa3", element("4282", "webm"), element("4287", 2), element("4285", 2))
  const writer = [element("4d80", "Vera"), element("5741", "Vera")]
  const info = element("1549a966", element("2ad7b1", 1_000_000), element("4489", duration), ...writer)
  const video = element("e0", element("b0", width), element("ba", height))
  const track = element("ae", element("d7", 1), element("73c5", 1), element("83", 1), element("86", "V_VP8"), video)
  return Buffer.concat([header, element("18538067", info, element("1654ae6b", track), ...clusters)])
}
