import { concat, quoted, regexOf } from "../code/value/residual.ts"
import type { Value } from "../code/value/Value.ts"

/** The regular expression for one of Playwright's globs. */
export const globToRegex = (glob: Value) => {
  const whole = concat(glob)
  const wildcards: Record<string, string> = { "**": ".*", "*": "[^/]*", "{": "(?:", "}": ")" }
  const parts = (typeof whole === "string" ? [whole] : (whole.facts.parts ?? [whole])).map((part) =>
    typeof part === "string"
      ? part.replace(/\*\*|,(?=[^{]*\})|./gs, (it) => wildcards[it] ?? (it === "," ? "|" : `${quoted(it)}`))
      : quoted(part)
  )
  const isRooted = typeof parts[0] === "string" && parts[0].startsWith("/")
  return regexOf(concat(isRooted ? "^\\w+://[^/]+" : "^", ...parts, "$"))
}
