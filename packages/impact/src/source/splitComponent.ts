import type { Draft, Drafts } from "./Draft.ts"

export interface StyleBlock {
  readonly text: string
  readonly lang: string
  /** `scoped` rules apply only where the component is loaded; `module` rules only through its code. */
  readonly scope: "global" | "scoped" | "module"
}

/** A Vue or Svelte file, taken apart. */
export interface Component {
  /** The file with all but its scripts blanked out, so that positions stay as they are. */
  readonly script: string
  readonly lang: "js" | "ts" | "tsx" | "jsx"
  /** Where the script that runs once for each instance begins and ends. */
  readonly instance: readonly [start: number, end: number] | undefined
  readonly template: string
  /** Where the template begins and ends. */
  readonly templateRange: readonly [start: number, end: number]
  /** Files that blocks name in `src`. */
  readonly sources: ReadonlyArray<string>
  readonly styles: ReadonlyArray<StyleBlock>
  /** Blocks such as `<route>` and `<i18n>`, which plugins act on at build time. */
  readonly custom: string
}

const block =
  /<!--[\s\S]*?-->|^[ \t]*<(script|style|route|i18n)((?:\s(?:"[^"]*"|'[^']*'|[^"'>])*?)?)(?:\/>|>([\s\S]*?)<\/\1\s*>)/gm
const attribute = (attributes: string, name: string) =>
  new RegExp(`(?:^|\\s)${name}(?:\\s*=\\s*["']?([^"'\\s]*)|(?=\\s|$))`).exec(attributes)
const blank = (text: string) => text.replace(/[^\r\n]/g, " ")

export const splitComponent = (path: string, text: string): Component => {
  const isSvelte = path.endsWith(".svelte")
  const sources: Array<string> = []
  const styles: Array<StyleBlock> = []
  let [script, template, custom] = ["", "", ""]
  let lang: Component["lang"] = "js"
  let instance: Component["instance"]
  for (const { 0: whole, 1: tag, 2: attributes = "", 3: content = "", index } of text.matchAll(block)) {
    // An indented block stands inside the markup, as in <svelte:head>.
    const isMarkup = tag && /^\s/.test(whole) && /<(svelte:head|template)\b(?![\s\S]*<\/\1>)/.test(text.slice(0, index))
    if (isMarkup) continue
    template += text.slice(template.length, index) + blank(whole)
    const source = attribute(attributes, "src")?.[1]
    const declared = attribute(attributes, "lang")?.[1]
    if (source) sources.push(source)
    if (tag === "style") {
      const isScoped = (isSvelte || attribute(attributes, "scoped")) && !content.includes(":global")
      const scope = attribute(attributes, "module") ? "module" : isScoped ? "scoped" : "global"
      styles.push({ text: content, lang: declared ?? "css", scope })
    } else if (tag === "script") {
      const start = index + whole.lastIndexOf("</") - content.length
      if (content) script += blank(text.slice(script.length, start)) + content
      if (declared === "ts" || declared === "tsx" || declared === "jsx") lang = declared
      const isModule = attribute(attributes, "module") || attribute(attributes, "context")
      if (isSvelte ? !isModule : attribute(attributes, "setup")) instance = [start, start + content.length]
    } else if (tag) custom += whole
  }
  template += text.slice(template.length)
  const templateRange = [Math.max(0, template.search(/\S/)), template.trimEnd().length] as const
  return { script, lang, instance, template, templateRange, sources, styles, custom }
}

/** An expression in a Svelte tag, with `depth` levels of braces inside it. */
const braces = (depth: number): string => String.raw`\{(?:[^{}]${depth > 0 ? `|${braces(depth - 1)}` : ""})*\}`
const tag = new RegExp(String.raw`<(/?)([A-Za-z][\w.:-]*)(?:"[^"]*"|'[^']*'|${braces(4)}|[^"'{<>])*>`, "g")
const voidTag = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/

export const unclosedTags = ({ template }: Component): string | undefined => {
  const open = new Map<string, number>()
  for (const [text, closing, name = ""] of template.matchAll(tag))
    if (!text.endsWith("/>") && !voidTag.test(name)) open.set(name, (open.get(name) ?? 0) + (closing ? -1 : 1))
  return [...open].filter(([, count]) => count !== 0).join() || undefined
}

const pascalCase = (name: string) => name.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase())

/** Adds a template to its component's unit. Every word counts as a read: too many is safe. */
export const noteTemplate = (drafts: Drafts, unit: Draft, { template, styles }: Component): void => {
  const keepsSpace = /<(pre|textarea)\b|lang=["']pug/.test(template)
  // Formatters put attributes on lines of their own.
  const tidied = template.replace(tag, (text) =>
    text.replace(/("[^"]*")|\s+(\/?>$)?/g, (_, value, end) => value ?? end ?? " ")
  )
  const lines = tidied.split(/\r?\n/).map((line) => (keepsSpace ? line.trimEnd() : line.trim()))
  unit.tokens.push(...lines.filter(Boolean))
  for (const { text, scope } of styles) {
    if (scope === "module") unit.tokens.push(text)
    for (const [binding, name = ""] of text.matchAll(/v-bind\(\W*(\w+)[^)]*/g)) {
      unit.tokens.push(binding)
      unit.reads.add(name)
    }
  }
  for (const [, word = ""] of template.matchAll(/(?<![\w$])\$?([A-Za-z_][\w$]*(?:\.[\w$]+)*)/g))
    unit.reads.add(`${word.split(".")[0]}`)
  for (const [, tag = ""] of template.matchAll(/(?:<|\s(?=v-))([A-Za-z][\w-]*)/g)) {
    const name = pascalCase(tag)
    unit.reads.add(name).add(name.replace(/^\w/, (letter) => letter.toLowerCase()))
    if (/[A-Z-]/.test(tag) && !tag.startsWith("v-")) unit.reads.add(drafts.bind("mention", `<${name}>`))
  }
  for (const [, call, text = ""] of template.matchAll(
    /(\bt[cme]?\(\s*|keypath=|\$_\(\s*)?["'`](?=([^"'`$\n]+)["'`$])/g
  ))
    drafts.noteString(unit, text, Boolean(call))
}
