import { escapeTemplate } from "@vera/core/steps"
import { mapStrings } from "./mapSteps.ts"

export const escapeJson = <A>(value: A): A => mapStrings(value, escapeTemplate)

/** Finds each placeholder, and captures what stands between its braces. */
export const placeholders = /(?<!\\)\{\{\s*([^{}]+?)\s*\}\}/g

export const hasPlaceholder = (text: string): boolean => text.search(placeholders) >= 0

/** Vera's own names, and those that would steer a process that is given an environment's variables. */
const reserved = /^(\d|(secret|totp|unique|fresh|now|__proto__|path|home|(node|ld|dyld)_.*)?$)/i

/** A name that a placeholder can hold, whatever the source called the variable. */
export const variableName = (name: string): string => {
  const plain = name.replace(/[^A-Za-z\d_]/gu, (it) => (it < "\x80" ? "_" : `u${it.codePointAt(0)?.toString(16)}`))
  return reserved.test(plain) ? `_${plain}` : plain
}
