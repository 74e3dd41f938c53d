import { type AtRule, type ChildNode, type Declaration, parse, type Root, type Rule } from "postcss"
import less from "postcss-less"
import scss from "postcss-scss"
import { digest } from "../digest.ts"
import type { StyleOutline } from "./changedStyles.ts"
import { nestSelectors } from "./nestSelectors.ts"
import { selectorHooks, unknownPart } from "./selectorHooks.ts"

export type { StyleOutline }

export const parsers = { css: parse, scss: scss.parse, less: less.parse }
const everyPage: string[][] = [[]]
const conditions = /^(media|supports|container|layer|scope|starting-style)$/i
const toolComment = /^!?\s*(rtl:|autoprefixer|purgecss|postcss-|cssmodules-|webpackIgnore)/
const verbatim = /\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|url\([^"')]*\)/.source
const comments = new RegExp(`(${verbatim})|/\\*.*?\\*/`, "gs")
const valueSpaces = new RegExp(`(${verbatim})|\\s*(,)\\s*|([(:])\\s+|\\s+(\\))|\\s+`, "gs")
const selectorSpaces = new RegExp(`(${verbatim})|\\s*([,>+~])\\s*|(\\()\\s+|\\s+(\\))|\\s+`, "gs")

const tidy = (text: string, spaces = valueSpaces): string =>
  text
    .replace(comments, (_, kept?: string) => kept ?? (spaces === valueSpaces ? " " : ""))
    .replace(spaces, (_, kept?: string, ...marks: Array<string | undefined>) =>
      kept ? kept.replace(/^'([^"]*)'$/, '"$1"') : (marks[0] ?? marks[1] ?? marks[2] ?? " ")
    )
    .trim()

const childrenOf = (node: ChildNode): ChildNode[] => ("nodes" in node && node.nodes) || []
const isMixinCall = (node: ChildNode): boolean => "mixin" in node && node.mixin === true

const headOf = (node: ChildNode): string => {
  if (node.type === "comment") return toolComment.test(node.text) ? node.text : ""
  if (node.type === "rule") return tidy(node.selector, selectorSpaces)
  const important = "important" in node && node.important ? "!" : ""
  if (node.type === "decl")
    return `${node.raws.before?.match(/[*_]$/) ?? ""}${node.prop}:${tidy(node.value)}${important}`
  return `${isMixinCall(node) ? node.raws.identifier : "@"}${node.name} ${tidy(node.params)}${important}`.trim()
}

const print = (node: ChildNode): string => {
  const head = headOf(node)
  return head && `${head}{${childrenOf(node).map(print).join("")}}`
}

const quoted = (text: string): string[] => [...text.matchAll(/(["'])(.*?)\1/g)].map((match) => match[2] ?? "")
const urls = (text: string): string[] =>
  [...text.matchAll(/\burl\(\s*(?:"([^"]*)"|'([^']*)'|([^)]*?))\s*\)/gi)].map((m) => m[1] ?? m[2] ?? m[3] ?? "")

const importsOf = (node: AtRule | Declaration): string[] => {
  if (node.type === "decl") return /^compose(s|-with)$/.test(node.prop) ? quoted(node.value) : []
  if (/^(use|forward|reference|config|plugin)$/.test(node.name)) return quoted(node.params).slice(0, 1)
  if (node.name === "value") return quoted(node.params.split(/\sfrom\s/)[1] ?? "")
  if (node.name.toLowerCase() !== "import") return []
  const params = node.params.replace(/\b(source|supports)\(.*/s, "")
  return [...new Set([...urls(params), ...quoted(params)])]
}

const borrowsOf = (node: ChildNode): string[] => {
  const head = headOf(node)
  if (node.type === "atrule" && node.name === "apply")
    return node.params.split(/\s+/).map((name) => `.${name.replace(/^.*:|!/g, "")}`)
  // A Less mixin brings along its `&-suffix` rules, whose names only start like its own.
  if (isMixinCall(node)) return (head.replace(/\(.*/s, "").match(/[.#][\w-]+/g) ?? []).map((name) => `${name}*`)
  const target = /^@extend (.*?)(?: ?!optional)?$|:extend\((.*?)(?: all)?\)/.exec(head)
  if (!target) return []
  return /[#@]\{/.test(head) ? ["*"] : selectorHooks(target[1] ?? target[2] ?? "").flat()
}

/** Mixins of this sheet that style nothing but the rule that includes them. */
const plainMixins = (root: Root): Set<string> => {
  const plain = new Set<string>()
  const other = new Set<string>()
  root.walkAtRules("mixin", (mixin) => {
    const reachesOut = /&|!global|@(?!media|supports|container|content|if|else)/.test(print(mixin).slice(1))
    ;(reachesOut ? other : plain).add(mixinName(mixin))
  })
  return new Set([...plain].filter((name) => !other.has(name)))
}
const mixinName = (node: AtRule): string => node.params.split(/[\s(]/)[0] ?? ""

interface Scope {
  readonly hash: string
  readonly selectors: readonly string[]
  readonly label: string
  readonly isTailwindLayer: boolean
}

const hooksIn = ({ selectors, isTailwindLayer }: Scope): string[][] => {
  const all = selectors.length > 0 ? selectors.flatMap(selectorHooks) : everyPage
  // Tailwind gives a class of its layers other names (`md:btn`) and lets any file @apply it.
  return isTailwindLayer ? all.map((hooks) => (hooks.some((hook) => hook.startsWith(".")) ? [] : hooks)) : all
}

/** Throws when the text is not a style sheet of that syntax. */
export const outlineStyles = (text: string, syntax: "css" | "scss" | "less"): StyleOutline => {
  const root = parsers[syntax](text.replaceAll("\r\n", "\n"), { map: false }) as Root
  const outline: StyleOutline = { imports: [], assets: [], borrows: [], rules: [] }
  const plain = plainMixins(root)
  const layers = new Set<string>()

  const addAssets = (node: ChildNode, hooks: string[][]): void => {
    const head = importsIn(node).length > 0 ? "" : headOf(node)
    for (const url of new Set([...urls(head), ...(head.includes("image-set(") ? quoted(head) : [])])) {
      if (!/^([a-z][a-z\d+.-]*:|\/\/|#(?!\{)|$)/i.test(url)) outline.assets.push({ url, hooks })
    }
    for (const child of childrenOf(node)) addAssets(child, hooks)
  }
  const importsIn = (node: ChildNode) => (node.type === "atrule" || node.type === "decl" ? importsOf(node) : [])

  const add = (nodes: ChildNode[], scope: Scope, label: string, hooks: string[][]): void => {
    outline.rules.push({ hash: digest(scope.hash + nodes.map(print).join("")), label, hooks })
    for (const node of nodes) addAssets(node, hooks)
  }

  const isLocal = (node: ChildNode): boolean => {
    if (node.type === "decl") return !/^\$|\.\$/.test(node.prop)
    if (node.type === "rule") return node.selector.endsWith(":") && syntax === "scss"
    if (node.type !== "atrule" || node.nodes) return false
    return /^(apply|extend)$/.test(node.name) || (node.name === "include" && plain.has(mixinName(node)))
  }

  const visitRule = (rule: Rule, inner: Scope): void => {
    const head = headOf(rule)
    const isLessMixin = syntax === "less" && /^[.#][\w-]+\s*\(/.test(head)
    if (isLessMixin) add([rule], inner, head.replace(/\(.*/s, "()"), everyPage)
    else {
      const selectors = nestSelectors(head, inner.selectors)
      const label = selectors.join(", ")
      const scope = { ...inner, selectors, label: label.includes(unknownPart) ? head : label }
      if (head.includes(":extend(")) outline.rules.push({ hash: scope.hash, label: head, hooks: hooksIn(scope) })
      visit(rule.nodes, scope)
    }
  }

  const visitAtRule = (node: AtRule, inner: Scope): void => {
    const name = isMixinCall(node) ? `${node.raws.identifier}${node.name}` : `@${node.name}`
    const isNamed = /^(layer|mixin|function|include|property|utility|(-\w+-)?keyframes)$/.test(node.name)
    const label = isNamed ? `${name} ${mixinName(node)}` : name
    const isInclude = node.name === "include"
    if (!node.nodes || !(isInclude || conditions.test(node.name))) {
      add([node], inner, label, everyPage)
      return
    }
    const isLayer = node.name.toLowerCase() === "layer"
    const isOpaque = isInclude && !plain.has(mixinName(node))
    // The first mention of a layer sets its rank, in every sheet of the page.
    if (isOpaque || (isLayer && !layers.has(inner.hash)))
      outline.rules.push({ hash: inner.hash, label, hooks: everyPage })
    else if (isInclude) outline.rules.push({ hash: inner.hash, label, hooks: hooksIn(inner) })
    if (isLayer && node.params) layers.add(inner.hash)
    if (isInclude) addAssets(node.clone({ nodes: [] }), everyPage)
    visit(node.nodes, {
      ...inner,
      selectors: isOpaque ? [unknownPart] : inner.selectors,
      label: inner.label || label,
      isTailwindLayer: inner.isTailwindLayer || (isLayer && /^(base|components|utilities)$/.test(node.params))
    })
  }

  const visit = (nodes: ChildNode[], scope: Scope): void => {
    let run: ChildNode[] = []
    const endRun = () => {
      if (run.length > 0) add(run, scope, scope.label, hooksIn(scope))
      run = []
    }
    for (const node of nodes) {
      if (node.type === "comment" && !headOf(node)) continue
      if (isLocal(node)) {
        run.push(node)
        continue
      }
      endRun()
      const inner = { ...scope, hash: digest(scope.hash + headOf(node)) }
      if (node.type === "rule") visitRule(node, inner)
      else if (node.type === "atrule") visitAtRule(node, inner)
      else add([node], scope, node.type === "decl" ? node.prop : "a comment for a CSS tool", everyPage)
    }
    endRun()
  }

  visit(root.nodes, { hash: "", selectors: [], label: "", isTailwindLayer: false })
  root.walk((node) => {
    outline.imports.push(...importsIn(node))
    if (node.type === "atrule" || syntax === "less") outline.borrows.push(...borrowsOf(node))
  })
  return { ...outline, imports: [...new Set(outline.imports)], borrows: [...new Set(outline.borrows)] }
}
