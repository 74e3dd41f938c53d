import type { Content } from "@vera/sdk/api"

/** Fails unless the content is of its stated size, and before its last chunk, so that no store takes it for whole. */
export async function* exactBytes(content: Content): AsyncGenerator<Uint8Array> {
  let size = 0
  let held: Uint8Array | undefined
  for await (const chunk of content.stream()) {
    size += chunk.length
    if (size > content.size) break
    if (held) yield held
    held = chunk
  }
  if (size !== content.size) throw new Error("the content is not of its stated size")
  if (held) yield held
}
