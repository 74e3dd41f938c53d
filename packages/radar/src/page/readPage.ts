/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import type { PageElement } from "@vera/core/radar"

/** What is read of an element that gives structure, as the page has it. */
export type Mark = Pick<PageElement, "type" | "role" | "name" | "id" | "testId" | "href" | "text" | "box"> & {
  /** A link around a picture or blocks of text. */
  readonly isCard?: boolean | undefined
}

/** A rendered element that has a mark, holds one, or may be a list with no rows. */
export interface PageNode {
  readonly tag: string
  readonly firstClass: string
  readonly mark: Mark | undefined
  /** It holds text that belongs to no link, control, label or heading. */
  readonly hasText: boolean
  readonly children: ReadonlyArray<PageNode>
}

export interface Link {
  readonly href: string
  readonly label: string
  /** Its attributes say that a click does more than navigate. */
  readonly acts: boolean
}

export interface PageReading {
  readonly url: string
  readonly isHtml: boolean
  readonly title: string
  /** The main heading, or all of the main text if that is short. */
  readonly headline: string
  readonly root: PageNode | undefined
  /** Hidden ones too. */
  readonly links: ReadonlyArray<Link>
  readonly height: number
}

/** Runs in the page, so it can use nothing from outside its own body. It reads no field's value. */
export const readPage = (testIdAttributes: ReadonlyArray<string>): PageReading => {
  const [mostNodes, mostSiblings, mostDepth, mostLinks, longestText] = [20_000, 300, 300, 50_000, 300]
  const named = /^(a|button|summary|label|legend|h[1-6]|th|input|select|textarea|img)$/
  const marked =
    /^(main|nav|header|footer|aside|section|article|form|fieldset|search|dialog|details|table|td|ul|ol|dl|iframe|video|audio|canvas|object)$/
  const namedRole = /^(button|link|tab|menuitem\w*|checkbox|radio|switch|heading|option|treeitem)$/
  const passing = /^(progressbar|tooltip|marquee|timer|log)$/
  const acting =
    "[download],[data-confirm],[data-turbo-confirm],[data-method]:not([data-method=get i]),[data-turbo-method]:not([data-turbo-method=get i]),[hx-post],[hx-put],[hx-patch],[hx-delete],[hx-confirm],[onclick*='confirm(']"
  const links = new Map<string, Link>()
  let nodes = 0

  // A text is not cut here, since a secret in it could then no longer be recognised.
  const short = (text: string | null | undefined) => {
    const collapsed = text && text.length < 10 * longestText ? text.replace(/\s+/g, " ").trim() : ""
    return collapsed !== "" && collapsed.length <= longestText ? collapsed : undefined
  }
  const wordsOf = (element: Element | undefined) =>
    element?.querySelector("select, textarea, style, script, [contenteditable]")
      ? [...element.childNodes].map((it) => (it instanceof Text ? it.data : "")).join("")
      : element?.textContent
  const textOf = (element: Element) => {
    const isButton = element instanceof HTMLInputElement && /^(submit|button|reset)$/.test(element.type)
    const own = element.matches("input, select, textarea, [contenteditable]")
      ? isButton
        ? element.value
        : wordsOf(Reflect.get(element, "labels")?.[0])
      : wordsOf(element)
    const [label, ...fallbacks] = ["aria-label", "alt", "placeholder", "title"].map((it) => element.getAttribute(it))
    return [label, own, ...fallbacks].map(short).find(Boolean)
  }

  /** An icon may have no words but those of its class. */
  const isNamedToAct = (element: Element | null) =>
    ["id", "class", "data-icon", ...testIdAttributes].some((it) =>
      /(?<![a-z])((log|sign)[-_]?(out|off)|delete|trash)(?![a-z])/i.test(element?.getAttribute(it) ?? "")
    )

  const noteLinks = (root: Document | ShadowRoot) => {
    for (const link of root.querySelectorAll<HTMLAnchorElement>("a[href], area[href]")) {
      if (typeof link.href !== "string" || links.size >= mostLinks) continue
      const icon = link.querySelector("[alt], [aria-label], [title]")
      const label = textOf(link) ?? (icon && textOf(icon)) ?? ""
      const acts = link.matches(acting) || (label === "" && [link, link.firstElementChild].some(isNamedToAct))
      links.set(`${acts} ${label} ${link.href}`, { href: link.href, label, acts })
    }
  }

  const read = (element: Element, depth: number): PageNode | undefined => {
    const tag = element.localName
    const attribute = (name: string) => short(element.getAttribute(name))
    const role = attribute("role")?.replace(/^(presentation|none|generic)$/, "") || undefined
    const isShown = element.checkVisibility() || getComputedStyle(element).display === "contents"
    if (!isShown || ++nodes > mostNodes || depth > mostDepth || passing.test(role ?? "")) return undefined
    const [firstClass = ""] = element.classList
    const pager = `${element.getAttribute("class")} ${tag === "nav" ? attribute("aria-label") : ""}`
    // A pager follows the number of rows.
    if (/\bpagina(tion|tor)\b(?!-)|\bpager\b(?!-)/i.test(pager) && !element.querySelector("table, h1, form"))
      return undefined
    if (element.shadowRoot) noteLinks(element.shadowRoot)

    const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : []
    const inner = slotted.length > 0 ? slotted : (element.shadowRoot ?? element).childNodes
    const isEditor = element.matches("[contenteditable]:not([contenteditable=false])")
    const children: Array<PageNode> = []
    let hasText = false
    for (const child of isEditor || /^(svg|select|textarea)$/.test(tag) ? [] : inner) {
      if (child instanceof Text) hasText ||= /\S/.test(child.data)
      const node = child instanceof Element && children.length < mostSiblings ? read(child, depth + 1) : undefined
      hasText ||= node?.hasText ?? false
      if (node && (node.mark || node.children.length > 0 || /^(div|tbody)$/.test(node.tag))) children.push(node)
    }

    const [id, testId] = [tag === "svg" ? undefined : attribute("id"), testIdAttributes.map(attribute).find(Boolean)]
    const isNamed = (named.test(tag) && (tag !== "a" || element.hasAttribute("href"))) || namedRole.test(role ?? "")
    const isNote = element instanceof HTMLTableCellElement && element.colSpan > 1
    const isMarked = (isNamed || isEditor || (marked.test(tag) && !isNote) || role || id || testId) && depth > 0
    if (!isMarked || !element.checkVisibility({ visibilityProperty: true })) {
      const holdsMark = children.some((it) => it.mark || it.children.length > 0)
      const mayBeList = /^(div|tbody)$/.test(tag) && !holdsMark && element.childElementCount <= 1
      // What holds nothing is dropped by its parent, unless it may be an empty list.
      const isKept = holdsMark || mayBeList || children.length > 0
      return { tag: isKept ? tag : "", firstClass, mark: undefined, hasText, children }
    }
    const { x, y, width, height } = element.getBoundingClientRect()
    const { round } = Math
    const isControl = /^(input|button|select|textarea)$/.test(tag)
    const mark = {
      ...{ role, id, testId },
      type: element instanceof HTMLInputElement ? element.type : isControl ? attribute("type") : undefined,
      name: isControl || /^(form|iframe|fieldset)$/.test(tag) ? attribute("name") : undefined,
      href: element instanceof HTMLAnchorElement ? element.href : undefined,
      text: isNamed ? textOf(element) : undefined,
      isCard: tag === "a" ? element.querySelector("div, p, img, h1, h2, h3, h4") !== null : undefined,
      box: { x: round(x + scrollX), y: round(y + scrollY), width: round(width), height: round(height) }
    }
    return { tag, firstClass, mark, hasText: hasText && !isNamed, children }
  }

  noteLinks(document)
  const root = document.body ? read(document.body, 0) : undefined
  const main = document.querySelector("main, [role=main]") ?? document.body
  return {
    url: location.href,
    isHtml: /html/.test(document.contentType),
    title: short(document.title) ?? "",
    headline: short(main?.querySelector("h1")?.textContent) ?? short(main?.textContent) ?? "",
    root,
    links: [...links.values()],
    height: document.documentElement?.scrollHeight ?? 0
  }
}
