import parser from "postcss-selector-parser"

/** Stands in a selector for a part that only the preprocessor knows. */
export const unknownPart = "__unknown__"
export const maxAlternatives = 64

const anyOf = /^::?(is|where|has|matches|-webkit-any|-moz-any|deep|v-deep|slotted|v-slotted|local)$/i

const hookOf = (node: parser.Node): string | undefined => {
  if (node.value?.includes(unknownPart)) return undefined
  if (node.type === "class") return `.${node.value}`
  if (node.type === "id") return `#${node.value}`
  if (node.type === "tag") return /^[a-z][\w-]*$/i.test(node.value) ? node.value.toLowerCase() : undefined
  if (node.type === "attribute" && !node.namespace) return `[${node.attribute.toLowerCase()}]`
  return undefined
}

const alternatives = (selector: parser.Selector): string[][] => {
  // Vue drops whatever surrounds :global(...).
  const global = selector.nodes.filter(parser.isPseudo).find((n) => /^::?(v-)?global$/.test(n.value) && n.length > 0)
  if (global) return global.nodes.flatMap(alternatives)
  let all: string[][] = [[]]
  for (const node of selector.nodes) {
    const hook = hookOf(node)
    const inner = node.type === "pseudo" && anyOf.test(node.value) ? node.nodes.flatMap(alternatives) : []
    const options = hook ? [[hook]] : inner
    if (options.length === 0 || all.length * options.length > maxAlternatives) continue
    all = all.flatMap((hooks) => options.map((option) => [...hooks, ...option]))
  }
  return all
}

/** The ways in which a selector can match, each as the hooks that a page must then have. */
export const selectorHooks = (selector: string): string[][] => {
  try {
    const root = parser().astSync(selector)
    return root.nodes.flatMap(alternatives).map((hooks) => [...new Set(hooks)].sort())
  } catch {
    return [[]]
  }
}
