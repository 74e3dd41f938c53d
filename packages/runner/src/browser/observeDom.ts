/// <reference lib="dom" />
/// <reference lib="dom.iterable" />

export const worldName = "vera"
export const bindingName = "__veraSaw"
export const sweepName = "__veraSweep"

export type DomFact = readonly [kind: "styleHook" | "text" | "language" | "overflow", value: string]

/** Runs in an isolated world of every document, so it can use nothing from outside its own body. */
const observeDom = (binding: string, sweeper: string) => {
  if (sweeper in globalThis) return
  const maxValues = 50_000
  const maxTextLength = 20_000
  const textAttributes = new Set(["placeholder", "title", "alt", "aria-label", "aria-description", "label"])
  const known = { styleHook: new Set<string>(), text: new Set<string>(), language: new Set<string>() }
  const classLists = new Set<string>()
  const roots = new Set<Document | ShadowRoot>()
  const awaitingUpgrade = new Set<Element>()
  let fresh: Array<DomFact> = []

  const note = (kind: keyof typeof known, value: string) => {
    const values = known[kind]
    if (!value || values.has(value) || values.size > maxValues) return
    values.add(value)
    fresh.push(values.size > maxValues ? ["overflow", kind] : [kind, value])
  }
  const noteText = (text: string | null) => {
    const trimmed = text?.trim() ?? ""
    if (trimmed.length > maxTextLength) fresh.push(["overflow", "text"])
    else note("text", trimmed)
  }
  // What a user types into a text area or an editor is input, and may be secret.
  const isProse = (parent: Node | null) =>
    !/^(script|style|textarea|noscript)$/i.test(parent?.nodeName ?? "") && !(parent as HTMLElement)?.isContentEditable

  const noteAttribute = (element: Element, name: string, value: string | null) => {
    if (value === null) return
    note("styleHook", `[${name.toLowerCase()}]`)
    if (name === "class" && !classLists.has(value)) {
      classLists.add(value)
      for (const token of value.split(/\s+/)) if (token) note("styleHook", `.${token}`)
    } else if (name === "id" && value) note("styleHook", `#${value}`)
    else if (name === "lang") note("language", value)
    else if (textAttributes.has(name)) noteText(value)
    else if (name === "value" && element.matches("input:is([type=submit],[type=button],[type=reset])")) noteText(value)
  }

  const visit = (node: Node, visited: Set<Node>) => {
    if (visited.has(node)) return
    visited.add(node)
    if (node instanceof Text && isProse(node.parentNode)) noteText(node.data)
    if (node instanceof Element) {
      note("styleHook", node.localName.toLowerCase())
      for (const name of node.getAttributeNames()) noteAttribute(node, name, node.getAttribute(name))
      if (node.shadowRoot) watch(node.shadowRoot, visited)
      else if (node.localName.includes("-") && !node.matches(":defined")) awaitingUpgrade.add(node)
    }
    for (let child = node.firstChild; child; child = child.nextSibling) visit(child, visited)
  }

  const watch = (root: Document | ShadowRoot, visited: Set<Node>) => {
    if (roots.has(root)) return
    roots.add(root)
    observer.observe(root, { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true })
    visit(root, visited)
  }

  const digest = (records: ReadonlyArray<MutationRecord>) => {
    const visited = new Set<Node>()
    for (const { type, target, attributeName, oldValue, addedNodes, removedNodes } of records) {
      if (attributeName) {
        noteAttribute(target as Element, attributeName, oldValue)
        noteAttribute(target as Element, attributeName, (target as Element).getAttribute(attributeName))
      } else if (type === "characterData") {
        if (target instanceof Text && isProse(target.parentNode)) for (const it of [oldValue, target.data]) noteText(it)
      } else if (isProse(target) || (target as HTMLElement).isContentEditable) {
        // A node that came and went between two batches shows only among the removed.
        for (const node of addedNodes) if (!(node instanceof Text) || isProse(target)) visit(node, visited)
        for (const node of removedNodes)
          if (node instanceof Element && !node.firstChild && isProse(target)) visit(node, visited)
          else if (node instanceof Text && isProse(target)) noteText(node.data)
      }
    }
    for (const element of awaitingUpgrade) {
      if (element.shadowRoot) watch(element.shadowRoot, visited)
      if (element.shadowRoot || !element.isConnected) awaitingUpgrade.delete(element)
    }
    if (fresh.length === 0 || !(binding in globalThis)) return
    Reflect.get(globalThis, binding)(JSON.stringify(fresh))
    fresh = []
  }
  const observer = new MutationObserver(digest)

  let listener = () => {}
  let pausesLeft = Infinity
  const sweep = (mostPauses = pausesLeft) => {
    pausesLeft = mostPauses
    // The browser hears only of a window's first listener and of its last, and forgets them with each document.
    if (!roots.has(document)) removeEventListener("beforeunload", listener)
    watch(document, new Set())
    // A new listener runs after those of the app.
    const previous = listener
    listener = () => pause()
    addEventListener("beforeunload", listener)
    removeEventListener("beforeunload", previous)
    findShadowRoots()
  }
  // Attaching a shadow root is no mutation.
  const findShadowRoots = () => {
    for (const root of roots)
      for (const { shadowRoot } of root.querySelectorAll("*")) if (shadowRoot) watch(shadowRoot, new Set())
    digest(observer.takeRecords())
  }
  Reflect.set(globalThis, sweeper, sweep)

  // V8 drops a document's counts when it goes. Vera takes them during this pause, the last moment at which it can.
  const pause = () => {
    findShadowRoots()
    if (pausesLeft-- <= 0) return
    // biome-ignore lint/suspicious/noDebugger: see above
    debugger
  }
  note("language", navigator.language)
  sweep()
}

export const observerUrl = "vera://observer"

export const canaryName = "veraCanary"

/** Leaves one count in each page of the app. If it is missing later, V8 has dropped the counts around it too. */
export const canarySource = `if (self === top && location.protocol.startsWith("http")) (function ${canaryName}() {})()\n//# sourceURL=${observerUrl}`

export const observerSource = `(${observeDom})("${bindingName}", "${sweepName}");\n${canarySource}`
