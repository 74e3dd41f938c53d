import { isComponent } from "../fileKinds.ts"
import { splitComponent } from "../source/splitComponent.ts"
import { insertion, type Site } from "./Fault.ts"

/** A page or a component's template, with its comments, scripts and styles blanked out. */
const markupOf = (path: string, text: string) =>
  isComponent(path)
    ? splitComponent(path, text).template
    : text.replace(/<!--[\s\S]*?(-->|$)|<(script|style)\b[\s\S]*?(<\/\2>|$)/gi, (it) => " ".repeat(it.length))

const openingTag = /<([a-zA-Z][\w-]*)(?=[\s/>])((?:"[^"]*"|'[^']*'|[^"'<>])*)>/g
const unseen = /^(html|head|meta|link|title|base|noscript|template|slot|br|path)$/i

/** Hides an element, or blanks a value, in HTML or in a Vue, Svelte or server template. */
export const markupSites = (path: string, text: string): Array<Site> => {
  const markup = markupOf(path, text)
  const hidden = [...markup.matchAll(openingTag)].flatMap(({ 1: tag = "", 2: attributes = "", index }) =>
    // Only Vue hands a component's attributes on to its element.
    unseen.test(tag) || /\sstyle=/.test(attributes) || (/^[A-Z]/.test(tag) && path.endsWith(".svelte"))
      ? []
      : insertion(index + 1 + tag.length, ' style="display: none !important"', `a <${tag}> is hidden`)
  )
  const blanked = Array.from(markup.matchAll(/(?<!\{)\{\{\s*[\w$][^{}]*\}\}(?!\})/g), ({ 0: whole, index }) => ({
    start: index,
    end: index + whole.length,
    text: "",
    change: "a value is not shown"
  }))
  return [...hidden, ...blanked]
}

/** Changes a test id, a label or a placeholder. */
export const selectorSites = (text: string, testIdAttributes: ReadonlyArray<string>): Array<Site> => {
  const names = new Set([...testIdAttributes, "aria-label", "label", "placeholder", "alt", "title", "id"])
  return [...text.matchAll(/(?<=\s)([\w-]+)="([^"{}\n]+)"/g)].flatMap(({ 0: whole, 1: name = "", index }) =>
    names.has(name)
      ? { start: index, end: index + whole.length, text: `${name}="fault"`, change: `its ${name} differs` }
      : []
  )
}
