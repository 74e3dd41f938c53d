import type { Fingerprint } from "@vera/core"
import type { readFingerprints } from "../inspect/readFingerprints.ts"

export interface TouchOptions {
  readonly testIdAttribute?: string | undefined
}

/** What a target found, with the page's secrets still in it. */
export interface SeenTouch {
  readonly url: string
  readonly count: number
  readonly fingerprint: Fingerprint
  readonly peers: ReadonlyArray<Fingerprint>
}

/**
 * A `SeenTouch` of the first element as JSON, which crosses to Node faster than an object does. It runs in the page,
 * so it can use nothing from outside its own body.
 */
export const readTouch = (
  elements: ReadonlyArray<Element>,
  options: TouchOptions,
  read: typeof readFingerprints
): string | undefined => {
  const [element] = elements
  if (!element) return undefined
  const reach = 5
  try {
    const kinds = [
      "a, button, summary, [role=button], [role=link]",
      "input, select, textarea",
      "h1, h2, h3, h4, h5, h6"
    ]
    const kind = kinds.find((it) => element.matches(it)) ?? CSS.escape(element.localName)
    const root = element.getRootNode() as ParentNode
    const all = [...root.querySelectorAll(kind)]
    const [at, words] = [all.indexOf(element), element.textContent]
    // A copy in the footer is as likely to be mistaken for the element as its neighbour is.
    const copies =
      words && words.length < 80 ? all.filter((it) => it.childElementCount < 4 && it.textContent === words) : []
    // An amount is often shown twice, in different tags, and an assertion would pass on either.
    const section = element.parentElement?.parentElement?.parentElement ?? root
    const echoes = Array.prototype.slice
      .call(section.querySelectorAll("*"), 0, 300)
      .filter((it: Element) => words && it.childElementCount === 0 && it.textContent === words)
    const peers = [
      ...new Set([
        ...all.slice(Math.max(0, at - reach), at + reach + 1),
        ...copies.slice(0, reach),
        ...echoes.slice(0, reach)
      ])
    ].filter((it) => !it.contains(element) && !element.contains(it) && it.getClientRects().length > 0)
    const [fingerprint, ...others] = read([element, ...peers], { ...options, maxNearby: 1 })
    return JSON.stringify({ url: location.href, count: elements.length, fingerprint, peers: others })
  } catch {
    // A page that has replaced what reading needs must not fail a test for that.
    return undefined
  }
}
