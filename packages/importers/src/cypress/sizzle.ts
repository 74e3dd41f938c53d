import type { Target } from "@vera/core/steps"
import { matching, nthOf, type Root, refine } from "../code/page/targets.ts"
import type { Run } from "../code/Run.ts"
import { quoted } from "../code/value/residual.ts"
import { lookUp, unsupported, type Value } from "../code/value/Value.ts"

const shorthands: Record<string, string> = {
  selected: ":checked",
  hidden: ":not(:visible)",
  input: ":is(input, textarea, select, button)",
  button: ":is(button, input[type=button])",
  submit: ":is(button:not([type]), [type=submit])",
  text: ":is(input:not([type]), input[type=text])",
  header: ":is(h1, h2, h3, h4, h5, h6)",
  parent: ":not(:empty)",
  ...Object.fromEntries(["checkbox", "radio", "password", "file", "image", "reset"].map((it) => [it, `[type=${it}]`]))
}
const token =
  /\[\s*([\w:-]+)\s*([~|^$*!]?=)\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^\]]*?)\s*(\s[is])?\]|:contains\(\s*("[^"]*"|'[^']*'|[^)]*)\s*\)|:(eq|nth|gt|lt)\((-?\d+)\)|:(\w+)(?![\w(-])|\\.|./gs

/** A jQuery selector as a target. Its positions and `:contains` are not CSS, so each becomes a filter on what precedes it. */
export const sizzle = (run: Run, selector: Value, root: Root, isFilter = false): Target => {
  const text = run.syntax(selector, "selector").trim()
  let target = isFilter ? root.within : undefined
  let css = ""
  let depth = 0
  let hasList = false
  const close = (): Target => {
    const [, own = "", rest = ""] = /^((?:\[[^\]]*\]|\([^)]*\)|[^\s>+~])*)(.*)$/s.exec(css) ?? []
    if (target && isFilter && target === root.within) target = css ? matching(target, css) : target
    else if (!target)
      target = {
        css: root.within && /^[>+~]/.test(css) ? `:scope ${css}` : css.replace(/(^|[\s>+~])$/, "$1*"),
        ...root
      }
    else {
      if (own) target = matching(target, own)
      if (rest) target = { within: target, css: `:scope${rest.replace(/[\s>+~]$/, "$&*")}` }
    }
    css = ""
    return target
  }
  for (const [all, name, operator, value = "", flag = "", contained, position, index, pseudo = ""] of text.matchAll(
    token
  )) {
    const isPosition = position !== undefined || /^(first|last|even|odd)$/.test(pseudo)
    if (isPosition || contained !== undefined) {
      if (depth > 0 || (text.includes(",") && hasList) || /^(gt|lt|even|odd)$/.test(position ?? pseudo))
        unsupported(`${all} has no counterpart in this selector`)
      const inner = contained?.replace(/^(["'])(.*)\1$/s, "$2")
      const regex = inner
        ?.split(/(\{\{[^{}]+\}\})/)
        .map((it, at) => (at % 2 ? it : quoted(it)))
        .join("")
      target =
        regex === undefined
          ? nthOf(run, close(), index ? Number(index) : pseudo === "first" ? 0 : -1)
          : refine(close(), { hasText: { regex } })
    } else if (name) {
      const attribute = `[${name}${operator === "!=" ? "=" : operator}${/^(["']|[A-Za-z_][\w-]*$)/.test(value) ? value : `"${value}"`}${flag}]`
      css += operator === "!=" ? `:not(${attribute})` : attribute
    } else {
      depth += all === "(" ? 1 : all === ")" ? -1 : 0
      hasList ||= all === "," && depth === 0
      if (hasList && target && target !== root.within) unsupported("A list of selectors has a position in it")
      css += lookUp(shorthands, pseudo) ?? all
    }
  }
  return close()
}
