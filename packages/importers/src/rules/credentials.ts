import { keyShapes } from "@vera/core/plain"

/** Whether a value is unlikely to stand anywhere by chance, so that it can be replaced wherever it does. */
export const isDistinctive = (value: string): boolean =>
  /\p{L}/u.test(value) ? value.length >= 12 || (value.length >= 6 && /[^\p{L}\s-]/u.test(value)) : value.length >= 12

/** Whether a value looks issued by a machine. */
export const isOpaque = (value: string): boolean => /^(?=.*\d)(?=.*[A-Za-z])[\w.~+/=%:|-]{16,}$/.test(value)

/** Tokens that their shape gives away: JWTs, private keys and the keys of well-known services. */
export const tokenShapes = new RegExp(String.raw`\beyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*|${keyShapes.source}`, "g")
