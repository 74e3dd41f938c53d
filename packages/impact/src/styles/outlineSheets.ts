import { isComponent } from "../fileKinds.ts"
import { type StyleBlock, splitComponent } from "../source/splitComponent.ts"
import type { StyleOutline } from "./changedStyles.ts"
import { outlineStyles } from "./outlineStyles.ts"

export type Sheets = Partial<Record<StyleBlock["scope"], StyleOutline>>

const syntaxOf = (lang: string) => {
  if (/^(sass|styl(us)?)$/.test(lang)) throw new SyntaxError(`${lang} is not read`)
  return lang === "scss" || lang === "less" ? lang : "css"
}

export const styleBlocks = (path: string, text: string): ReadonlyArray<StyleBlock> =>
  isComponent(path)
    ? splitComponent(path, text).styles
    : [{ text, lang: path.slice(path.lastIndexOf(".") + 1), scope: /\.module\.\w+$/.test(path) ? "module" : "global" }]

/** The rules of a style sheet, or of a component's style blocks, by how far they reach. */
export const outlineSheets = (path: string, text: string): Sheets => {
  const blocks = styleBlocks(path, text)
  const sheets: Sheets = {}
  for (const { scope } of blocks) {
    const same = blocks.filter((block) => block.scope === scope)
    const syntax = same.map((block) => syntaxOf(block.lang)).find((it) => it !== "css") ?? "css"
    sheets[scope] ??= outlineStyles(same.map((block) => block.text).join("\n"), syntax)
  }
  return sheets
}
