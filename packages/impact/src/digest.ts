import { hash } from "node:crypto"

export const digest = (text: string): string => hash("sha1", text, "base64url").slice(0, 11)
