/** What can be told of an element without Playwright's help. No field's value is among it. */
export interface ElementFacts {
  readonly tag: string
  readonly id: string
  readonly classes: ReadonlyArray<string>
  readonly testId: string
  readonly label: string
  readonly placeholder: string
  readonly altText: string
  readonly title: string
  readonly fieldName: string
  /** Empty if it is too long to name the element by. */
  readonly text: string
  /** A guess, good enough to rank by. */
  readonly role: string
  readonly isVisible: boolean
  /** The nearest ancestors that could tell it from its like, each with a text of its own. */
  readonly around: ReadonlyArray<{ readonly testId: string; readonly tag: string; readonly text: string }>
}

/** Runs in the page, so it can use nothing from outside its own body. */
export const describeElements = (
  elements: ReadonlyArray<Element>,
  { testIdAttribute, withAncestors }: { readonly testIdAttribute: string; readonly withAncestors: boolean }
): Array<ElementFacts> => {
  const short = (text: string | null | undefined) => {
    const collapsed = text && text.length < 2000 ? text.trim().replace(/\s+/g, " ") : ""
    return collapsed.length <= 80 ? collapsed : ""
  }
  const ownText = (element: Element) =>
    [...element.childNodes].map((node) => (node instanceof Text ? node.data : "")).join("")
  const roles: Record<string, string> = {
    a: "link",
    select: "combobox",
    textarea: "textbox",
    img: "img",
    li: "listitem",
    tr: "row",
    td: "cell"
  }
  const roleOf = (element: Element) => {
    if (!(element instanceof HTMLInputElement))
      return /^h\d$/.test(element.localName) ? "heading" : (roles[element.localName] ?? element.localName)
    return /^(submit|reset|button)$/.test(element.type)
      ? "button"
      : /^(checkbox|radio)$/.test(element.type)
        ? element.type
        : "textbox"
  }
  const testIdOf = (element: Element) =>
    testIdAttribute
      .split(",")
      .map((name) => element.getAttribute(name.trim()))
      .find(Boolean) ?? ""
  const around = (element: Element) => {
    const found = []
    for (let up = element.parentElement; up && found.length < 3; up = up.parentElement) {
      if (
        !testIdOf(up) &&
        !up.matches("tr, li, article, dialog, form, fieldset, section, nav, header, footer, main, aside")
      )
        continue
      const others = [...up.querySelectorAll(":not(script, style, textarea)")]
        .slice(0, 50)
        .filter((other) => !element.contains(other))
      const text = [up, ...others].map((other) => short(ownText(other))).find(Boolean) ?? ""
      found.push({ testId: testIdOf(up), tag: up.localName, text })
    }
    return found
  }
  return elements.slice(0, 5000).map((element) => {
    const attribute = (name: string) => short(element.getAttribute(name))
    const labels: NodeListOf<Element> | undefined = Reflect.get(element, "labels") ?? undefined
    const role = attribute("role") || roleOf(element)
    const isField =
      element.matches("input, textarea, select") || (element instanceof HTMLElement && element.isContentEditable)
    const caption = element instanceof HTMLInputElement && role === "button" ? element.value : ""
    // A wrapper has its child's text, and is not what anybody looks for.
    const namesItself =
      ownText(element).trim() !== "" || /^(button|link|heading|tab|menuitem|option|cell|alert|status)$/.test(role)
    return {
      tag: element.localName,
      id: attribute("id"),
      classes: [...element.classList].slice(0, 8),
      testId: testIdOf(element),
      label: attribute("aria-label") || short(labels?.[0] && (ownText(labels[0]).trim() || labels[0].textContent)),
      placeholder: attribute("placeholder"),
      altText: attribute("alt"),
      title: attribute("title"),
      fieldName: attribute("name"),
      text: short(isField ? caption : namesItself || testIdOf(element) ? element.textContent : ""),
      role,
      isVisible: element.getClientRects().length > 0 && getComputedStyle(element).visibility === "visible",
      around: withAncestors ? around(element) : []
    }
  })
}
