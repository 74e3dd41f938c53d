/** The source's own text as a step's string: braces in it name no variable. */
export const literal = (text: string): string => text.replaceAll("{{", "\\{{")

/** Finds each placeholder, and captures what stands between its braces. */
export const placeholders = /(?<!\\)\{\{\s*([^{}]+?)\s*\}\}/g

export const hasPlaceholder = (text: string): boolean => text.search(placeholders) >= 0

/** A name that a placeholder can hold, whatever the source called the variable. */
export const variableName = (name: string): string => {
  const plain = name.replace(/[^A-Za-z\d_]/gu, (it) => (it < "\x80" ? "_" : `u${it.codePointAt(0)?.toString(16)}`))
  return /^(\d|(secret|totp|unique|__proto__)?$)/.test(plain) ? `_${plain}` : plain
}
