/// <reference lib="dom" />
/// <reference lib="dom.iterable" />

export type Box = readonly [left: number, top: number, right: number, bottom: number]

/** Something that a document draws, in document order. */
export interface Piece {
  readonly text: string
  /** What to cover if it holds a secret, in CSS pixels from the viewport's corner. */
  readonly box?: Box | undefined
  /** It holds a secret whatever its text, or cannot be read. */
  readonly isSecret?: boolean
  /** Which child frame it is, and where that frame's viewport starts unless it is transformed. */
  readonly frame?: { readonly index: number; readonly corner: readonly [number, number] | undefined }
}

export interface Look {
  readonly pieces: ReadonlyArray<Piece>
  /** The part of the viewport that a picture shows, which differs from all of it on a zoomed phone. */
  readonly view: { readonly left: number; readonly top: number; readonly width: number }
  /** Where that part starts in the document. */
  readonly corner: { readonly x: number; readonly y: number }
}

/** A node in the form of Playwright's DOM snapshots. */
export type SnapshotNode = string | [tag: string, attributes: Record<string, string>, ...children: SnapshotNode[]]

export interface Tree {
  readonly html: SnapshotNode
  readonly url: string
  readonly doctype: string | undefined
  readonly viewport: { readonly width: number; readonly height: number }
  readonly stored: ReadonlyArray<readonly [name: string, value: string]>
}

export interface SurveyOptions {
  readonly secretElements: ReadonlyArray<Node>
  readonly frameElements: ReadonlyArray<Node>
  readonly frameIds: ReadonlyArray<string>
}

/**
 * Runs in a document, so it can use nothing from outside its own body. It only reads: the app cannot tell, and no
 * secret is sent in. Its answers are JSON, which crosses much faster than objects do.
 */
export const openSurvey = ({ secretElements, frameElements, frameIds }: SurveyOptions) => {
  const changed: Array<string> = []
  const noteChanges = (records: Array<MutationRecord>) => {
    for (const { type, target, oldValue, addedNodes } of records) {
      if (type === "characterData") changed.push(oldValue ?? "", target.textContent ?? "")
      for (const node of addedNodes) changed.push(node.textContent ?? "")
    }
  }
  const observer = new MutationObserver(noteChanges)
  const isField = (node: Node) => node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement
  const isFrame = (node: Node) => /^i?frame$/i.test(node.nodeName)
  const isSecret = (node: Node) =>
    secretElements.includes(node) || (node instanceof HTMLInputElement && node.type === "password")
  const parentOf = (node: Node) => (node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement)
  const toBox = ({ left, top, right, bottom, width, height }: DOMRect): Box | undefined =>
    width > 0 && height > 0 ? [left, top, right, bottom] : undefined

  const look = (): string => {
    const pieces: Array<Piece> = []
    const range = document.createRange()
    const lanes = new Map<Element, DOMRect>()
    /** The nearest box whose width does not follow its content, so that a cover tells nothing of what is under it. */
    const laneOf = (element: Element): DOMRect => {
      const known = lanes.get(element)
      if (known) return known
      const parent = parentOf(element)
      const { display, float } = getComputedStyle(element)
      const around = parent && getComputedStyle(parent)
      const isInRow = around?.display.endsWith("flex") && around.flexDirection.startsWith("row")
      const shrinks = /^(inline|table|contents)/.test(display) || float !== "none" || isInRow
      const lane = parent && shrinks ? laneOf(parent) : element.getBoundingClientRect()
      lanes.set(element, lane)
      return lane
    }
    /** The lines that some content takes up in its parent, from one side of their lane to the other. */
    const linesOf = (own: DOMRect, parent: Element | null): Box | undefined => {
      if (!parent || !toBox(own)) return undefined
      const [lane, around] = [laneOf(parent), parent.getBoundingClientRect()]
      const isSnug = around.top <= own.top && around.bottom >= own.bottom && around.height < own.height + 40
      const { top, bottom } = isSnug ? around : own
      return [Math.min(lane.left, own.left), top, Math.max(lane.right, own.right), bottom]
    }
    const textBox = (node: Text) => {
      range.selectNodeContents(node)
      return linesOf(range.getBoundingClientRect(), parentOf(node))
    }

    const visit = (node: Node, isInSecret: boolean) => {
      if (node instanceof Text)
        return void pieces.push({
          text: node.data,
          box: node.data.trim() ? textBox(node) : undefined,
          ...(isInSecret && { isSecret: true })
        })
      if (node instanceof Document || node instanceof ShadowRoot)
        observer.observe(node, { subtree: true, childList: true, characterDataOldValue: true })
      else if (!(node instanceof Element) || /^(script|style|noscript)$/i.test(node.nodeName)) return
      else {
        const rect = node.getBoundingClientRect()
        const box = toBox(rect)
        if (isField(node)) {
          const hides = (isInSecret || isSecret(node)) && node.value !== ""
          return void pieces.push({ text: node.value || node.placeholder, box, isSecret: hides })
        }
        if (node instanceof HTMLImageElement && node.alt) pieces.push({ text: node.alt, box })
        if (node instanceof HTMLSelectElement) return void pieces.push({ text: node.textContent ?? "", box })
        if (isFrame(node) && node instanceof HTMLElement) {
          const { paddingLeft, paddingTop } = getComputedStyle(node)
          const left = rect.left + node.clientLeft + Number.parseFloat(paddingLeft)
          const top = rect.top + node.clientTop + Number.parseFloat(paddingTop)
          const isUpright = Math.abs(rect.width - node.offsetWidth) + Math.abs(rect.height - node.offsetHeight) < 2
          const corner = isUpright ? ([left, top] as const) : undefined
          return void pieces.push({ text: "", box, frame: { index: frameElements.indexOf(node), corner } })
        }
        // A custom element that draws with no content of its own may have a closed shadow root.
        const isClosed = node.localName.includes("-") && !node.shadowRoot && !node.firstChild
        if (isClosed && rect.width > 48 && customElements.get(node.localName))
          pieces.push({ text: "", box, isSecret: true })
        for (const pseudo of box ? ["::before", "::after"] : []) {
          const { content } = getComputedStyle(node, pseudo)
          if (content.includes('"') && content.length > 3) pieces.push({ text: content, box: linesOf(rect, node) })
        }
        if (node.shadowRoot) visit(node.shadowRoot, isInSecret || isSecret(node))
      }
      const hides = isInSecret || isSecret(node)
      for (let child = node.firstChild; child; child = child.nextSibling) visit(child, hides)
    }
    visit(document, false)
    const { offsetLeft = 0, offsetTop = 0, scale = 1 } = visualViewport ?? {}
    const width = scale === 1 ? innerWidth : (visualViewport?.width ?? innerWidth)
    const corner = { x: scrollX + offsetLeft, y: scrollY + offsetTop }
    return JSON.stringify({ pieces, view: { left: offsetLeft, top: offsetTop, width }, corner } satisfies Look)
  }

  const rulesOf = (sheet: CSSStyleSheet) => Array.from(sheet.cssRules, (rule) => rule.cssText).join("\n")
  const adopted = (root: Document | ShadowRoot) =>
    root.adoptedStyleSheets.map((sheet): SnapshotNode => ["template", { __playwright_style_sheet_: rulesOf(sheet) }])
  const childrenOf = (parent: Node, hides: boolean) => Array.from(parent.childNodes).flatMap((it) => copy(it, hides))

  const copy = (node: Node, isInSecret: boolean): Array<SnapshotNode> => {
    if (node instanceof Text) return [isInSecret && node.data.trim() ? "***" : node.data]
    if (!(node instanceof Element) || node.matches("script,noscript,link:not([rel~=stylesheet i]),meta[http-equiv]"))
      return []
    // Rules that a script inserted are in no text.
    if (node instanceof HTMLStyleElement)
      return [["STYLE", { media: node.media || "all" }, node.textContent || (node.sheet ? rulesOf(node.sheet) : "")]]
    const hides = isInSecret || isSecret(node)
    const attributes = Object.fromEntries(
      Array.from(node.attributes, ({ name, value }) => [name, value] as const).filter(
        ([name]) => !/^(on|integrity$|srcdoc$)/.test(name) && !(hides && name === "value")
      )
    )
    if (isField(node)) attributes.__playwright_value_ = hides && node.value ? "***" : node.value
    if (node.matches("input:is([type=checkbox],[type=radio])"))
      attributes.__playwright_checked_ = `${node.matches(":checked")}`
    if (node instanceof HTMLOptionElement) attributes.__playwright_selected_ = `${node.selected}`
    if (node instanceof HTMLImageElement) attributes.__playwright_current_src__ = node.currentSrc
    if (node.scrollTop) attributes.__playwright_scroll_top_ = `${node.scrollTop}`
    if (node.scrollLeft) attributes.__playwright_scroll_left_ = `${node.scrollLeft}`
    if (node.matches("dialog:modal")) {
      delete attributes.open
      attributes.__playwright_dialog_open_ = "modal"
    }
    if (isFrame(node)) attributes.src = `/snapshot/${frameIds[frameElements.indexOf(node)] ?? ""}`
    const own: Array<SnapshotNode> = []
    if (node === document.head) own.push(["BASE", { href: document.baseURI }])
    const root = node.shadowRoot
    if (root)
      own.push(["template", { __playwright_shadow_root_: "open" }, ...childrenOf(root, hides), ...adopted(root)])
    const sheets = node === document.documentElement ? adopted(document) : []
    return [[node.nodeName, attributes, ...own, ...childrenOf(node, hides), ...sheets]]
  }

  const stored = () => {
    try {
      return [...Object.entries(localStorage), ...Object.entries(sessionStorage)]
    } catch {
      // A sandboxed or blank document has no storage.
      return []
    }
  }

  const first = look()
  return {
    /** Ends the survey: how the document looked at its start and looks now, and the texts that changed in between. */
    close: (withTree: boolean) => {
      const last = look()
      noteChanges(observer.takeRecords())
      observer.disconnect()
      const tree = (): Tree => ({
        html: copy(document.documentElement, false)[0] ?? "",
        url: location.href,
        doctype: document.doctype?.name,
        viewport: { width: innerWidth, height: innerHeight },
        stored: stored()
      })
      return {
        looks: first === last ? [first] : [first, last],
        changed: changed.join("\n"),
        tree: withTree ? JSON.stringify(tree()) : undefined
      }
    }
  }
}
