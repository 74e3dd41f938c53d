/** Whether a whole text fits a pattern in which `*` stands for any text. It never backtracks. */
export const fitsWildcard = (pattern: string, text: string): boolean => {
  const [first = "", ...middle] = pattern.split("*")
  const last = middle.pop()
  if (last === undefined) return pattern === text
  let at = first.length
  for (const part of middle) {
    const found = text.indexOf(part, at)
    if (found < 0) return false
    at = found + part.length
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length
}
