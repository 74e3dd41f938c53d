import { styleBlocks } from "../styles/outlineSheets.ts"
import { parsers } from "../styles/outlineStyles.ts"
import { insertion, type Site } from "./Fault.ts"

const hide = "display: none !important;"
const tags = ["table", "form", "select", "textarea", "h2", "li", "dialog", "label", '[role="alert"]']

/** Hides what a rule applies to, or adds a rule that hides a kind of element. */
export const styleSites = (path: string, text: string): Array<Site> => {
  return styleBlocks(path, text).flatMap(({ text: sheet, lang, scope }) => {
    const offset = text.indexOf(sheet)
    const sites: Array<Site> = []
    parsers[lang === "scss" || lang === "less" ? lang : "css"](sheet).walkRules(({ first, parent, selector }) => {
      const at = first?.source?.start?.offset
      const isFrame = parent?.type === "atrule" && /keyframes$/.test(`${Reflect.get(parent, "name")}`)
      if (at !== undefined && !isFrame) sites.push(insertion(offset + at, hide, `${selector} is hidden`))
    })
    // A CSS module refuses a rule without a class of its own.
    const added = scope === "global" && sites.length > 0 ? tags : []
    return [
      ...sites,
      ...added.map((tag) => insertion(offset + sheet.length, `\n${tag} { ${hide} }\n`, `a new rule hides ${tag}`))
    ]
  })
}
