import { isUtf8 } from "node:buffer"

/** The text of some bytes. Undefined for any other content, in which a search for a secret would prove nothing. */
export const asText = (bytes: Uint8Array): string | undefined =>
  isUtf8(bytes) && !bytes.includes(0) ? Buffer.from(bytes).toString() : undefined
