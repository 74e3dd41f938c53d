import { createHash } from "node:crypto"

export const digestOf = (parts: ReadonlyArray<string>, length = 16): string =>
  createHash("sha256").update(parts.join("\n")).digest("hex").slice(0, length)
