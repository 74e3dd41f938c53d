export const nestingLimit = 500

/** Ask before parsing: the parser recurses natively, and cannot be stopped once it runs out of stack. */
export const isTooNested = (code: string): boolean => {
  let depth = 0
  for (const [bracket] of code.replace(/(["'])(?:\\.|(?!\1)[^\\\n]){0,2000}\1/g, "").matchAll(/[([{}\])]/g)) {
    depth = Math.max(0, depth + ("([{".includes(bracket) ? 1 : -1))
    if (depth > nestingLimit) return true
  }
  return false
}
