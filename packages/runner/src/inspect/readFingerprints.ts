/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import type { Fingerprint } from "@vera/core"

export interface ReadOptions {
  /** One attribute, or several with commas between them. By default `data-testid`. */
  readonly testIdAttribute?: string | undefined
  /** Reads all that is shown in and under the elements, open shadow roots included, in the order of the page. */
  readonly descend?: boolean | undefined
  /** Adds `facts`, which are no part of a stored fingerprint. */
  readonly withFacts?: boolean | undefined
  /** `false` leaves out `nearbyText` and `item`, which cost most. */
  readonly withPlace?: boolean | undefined
  /** With 1, only the first element gets `nearbyText`, and parts of the page that are far from it are not read. */
  readonly maxNearby?: number | undefined
  /** Reads only `tag` and `xpath`, which is enough to recognise an element. */
  readonly pathsOnly?: boolean | undefined
  /** By default 5,000. */
  readonly maxElements?: number | undefined
}

/** What naming an element takes, beyond its fingerprint. A text that is too long to name it by is absent. */
export interface ElementFacts {
  /** Its text, unless it only wraps the element that has it. */
  readonly caption?: string | undefined
  readonly label?: string | undefined
  readonly placeholder?: string | undefined
  readonly title?: string | undefined
  /** An input's type. */
  readonly type?: string | undefined
  /** Such as `disabled`, `checked` and `expanded`. */
  readonly states: ReadonlyArray<string>
  /** The first labels of a `select`. */
  readonly options?: ReadonlyArray<string> | undefined
  readonly isVisible: boolean
  readonly hasOwnText: boolean
  /** It is the label of a field. */
  readonly isLabel: boolean
  /** It can be clicked or typed into. */
  readonly isControl: boolean
  /** It is part of a control, as the words on a button are. */
  readonly isInControl: boolean
  /** The nearest ancestors that could tell it from its like. */
  readonly around: ReadonlyArray<{
    readonly tag: string
    readonly role?: string | undefined
    readonly name?: string | undefined
    readonly testId?: string | undefined
    readonly classes: ReadonlyArray<string>
    readonly text?: string | undefined
  }>
}

export interface ReadElement extends Fingerprint {
  readonly facts?: ElementFacts
}

/**
 * Reads fingerprints, as in `locator.evaluateAll(readFingerprints, options)`. It runs in the page and uses nothing from
 * outside its own body, so any version of Playwright can evaluate it. It reads no field's value and no URL's query.
 * The page's own text may still show a secret: redact the result. An `xpath` enters a shadow root by a `#shadow-root`
 * step, and both it and `box` are those within the element's own frame.
 */
export const readFingerprints = (elements: ReadonlyArray<Element>, options: ReadOptions = {}): Array<ReadElement> => {
  const { testIdAttribute = "data-testid", withPlace = true, maxElements = 5000 } = options
  const memo = <Key, Value>(compute: (key: Key) => Value) => {
    const known = new Map<Key, Value>()
    return (key: Key): Value => {
      if (!known.has(key)) known.set(key, compute(key))
      return known.get(key) as Value
    }
  }
  // A cut falls between words, since half a secret could not be recognised and masked.
  const cut = (text: string, max: number) =>
    text.length <= max ? text : text.slice(0, Math.max(0, text.lastIndexOf(" ", max)))
  const tidy = (text: string | null | undefined, max = 200) => cut((text ?? "").replace(/\s+/g, " ").trim(), max)
  const short = (text: string | null | undefined) => {
    const whole = tidy(text, Number.POSITIVE_INFINITY)
    return (whole.length <= 80 && whole) || undefined
  }
  const isElement = (node: Node): node is Element => node.nodeType === 1
  const attribute = (element: Element, name: string) => element.getAttribute(name) || undefined
  const testIdOf = (element: Element) =>
    testIdAttribute
      .split(",")
      .map((name) => attribute(element, name.trim()))
      .find(Boolean)
  const styleOf = memo((element: Element) => getComputedStyle(element))
  const rectOf = memo((element: Element) => element.getBoundingClientRect())
  const isShown = memo((element: Element) => {
    const { width, height } = rectOf(element)
    return width > 0 && height > 0 && styleOf(element).visibility === "visible"
  })
  const isSkipped = memo(
    (element: Element) =>
      /^(script|style|noscript|template|head)$/.test(element.localName) || styleOf(element).display === "none"
  )
  const typeOf = (element: Element) => (element.localName === "input" ? (element as HTMLInputElement).type : undefined)
  const isPushed = (element: Element) => /^(submit|reset|button)$/.test(typeOf(element) ?? "")
  const isField = memo(
    (element: Element) =>
      (element.matches("input, textarea, select, [role=textbox], [role=searchbox]") && !isPushed(element)) ||
      (element as HTMLElement).isContentEditable === true
  )
  const parentOf = (node: Element): Element | null =>
    node.assignedSlot ?? node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host ?? null
  const isTransparent: (element: Element | null) => boolean = memo(
    (element) => element !== null && (styleOf(element).opacity === "0" || isTransparent(parentOf(element)))
  )
  const sole = options.maxNearby === 1 ? elements[0] : undefined
  /** Of a long list, only the rows around the one element that is asked for, or level with it. */
  const nodesIn = (parent: Element | ShadowRoot): Array<Node> => {
    const { children } = parent
    if (!sole || children.length <= 100) return [...parent.childNodes]
    let [low, high] = [0, children.length - 1]
    const isInside = parent !== sole && parent.contains(sole)
    const isBefore = (child: Element) =>
      isInside
        ? child.compareDocumentPosition(sole) === child.DOCUMENT_POSITION_FOLLOWING
        : rectOf(child).bottom < rectOf(sole).top
    while (low < high) {
      const middle = (low + high) >> 1
      if (isBefore(children[middle] as Element)) low = middle + 1
      else high = middle
    }
    const nodes: Array<Node> = []
    const [first, end] = [children[low - 20] ?? parent.firstChild, children[low + 20]]
    for (let node: Node | null = first; node && node !== end; node = node.nextSibling) nodes.push(node)
    return nodes
  }
  /** What is rendered inside an element. What a field holds is its value, and so is never entered. */
  const inside = memo((element: Element): ReadonlyArray<Node> => {
    if (isField(element) || /^(svg|iframe)$/.test(element.localName)) return []
    const assigned = element.localName === "slot" ? (element as HTMLSlotElement).assignedNodes() : []
    const nodes = assigned.length > 0 ? assigned : nodesIn(element.shadowRoot ?? element)
    const isFolded = element.localName === "details" && !element.hasAttribute("open")
    return nodes.filter((node) =>
      isElement(node)
        ? !isSkipped(node) && (!isFolded || node.localName === "summary")
        : node.nodeType === 3 && !isFolded
    )
  })
  const childrenOf = memo((element: Element) => inside(element).filter(isElement))
  const pushedText = (element: Element) => (isPushed(element) ? (attribute(element, "value") ?? "") : "")
  const ownText = memo((element: Element) =>
    tidy(
      pushedText(element) ||
        inside(element)
          .map((node) => (isElement(node) ? " " : node.nodeValue))
          .join("")
    )
  )
  const gather = (element: Element, read: (child: Element) => string) => {
    let text = pushedText(element)
    for (const node of inside(element)) {
      const gap =
        isElement(node) && (node.localName === "br" || !/^(inline|contents)$/.test(styleOf(node).display)) ? " " : ""
      text += `${gap}${isElement(node) ? read(node) : node.nodeValue}${gap}`.replace(/\s+/g, " ")
      if (text.length > 600) return `${cut(text, 600)} `
    }
    return text
  }
  const textOf: (element: Element) => string = memo((element) => gather(element, textOf))

  const tagRoles = new Map(
    `button:button summary:button textarea:textbox img:img li:listitem ul:list ol:list tr:row td:cell table:table
    nav:navigation main:main aside:complementary dialog:dialog article:article option:option fieldset:group p:paragraph
    output:status progress:progressbar meter:meter hr:separator form:form`
      .split(/\s+/)
      .map((pair) => pair.split(":") as [string, string])
  )
  const inputRoles: Record<string, string | undefined> = {
    ...{ checkbox: "checkbox", radio: "radio", range: "slider", number: "spinbutton", search: "searchbox" },
    ...{ submit: "button", reset: "button", button: "button", image: "button", file: "button" }
  }
  const roleOf = memo((element: Element): string | undefined => {
    const [tag, type] = [element.localName, typeOf(element)]
    const given = attribute(element, "role")?.trim().split(/\s+/)[0]
    if (given) return /^(none|presentation|generic)$/.test(given) ? undefined : given
    if (type) return element.hasAttribute("list") ? "combobox" : (inputRoles[type] ?? "textbox")
    if (tag === "select")
      return element.matches("[multiple]") || (element as HTMLSelectElement).size > 1 ? "listbox" : "combobox"
    if (tag === "a") return element.hasAttribute("href") ? "link" : undefined
    if (tag === "th") return attribute(element, "scope") === "row" ? "rowheader" : "columnheader"
    if (tag === "section") return element.matches("[aria-label], [aria-labelledby]") ? "region" : undefined
    if (/^(header|footer)$/.test(tag) && !element.closest("article, aside, main, nav, section"))
      return tag === "header" ? "banner" : "contentinfo"
    return /^h[1-6]$/.test(tag) ? "heading" : tagRoles.get(tag)
  })
  const spoken: (element: Element) => string = memo((element) => {
    if (attribute(element, "aria-hidden") === "true" || isField(element)) return ""
    const drawn = element.localName === "svg" ? element.querySelector(":scope > title")?.textContent : undefined
    const text = attribute(element, "aria-label") ?? attribute(element, "alt") ?? drawn ?? gather(element, spoken)
    return text.trim() ? text : (attribute(element, "title") ?? text)
  })
  const labelOf = memo((element: Element) => {
    const root = element.getRootNode() as Document
    const named = attribute(element, "aria-labelledby")
      ?.split(/\s+/)
      .flatMap((id) => root.getElementById?.(id) ?? [])
    const labels = [...((element as HTMLInputElement).labels ?? [])]
    return (
      tidy(named?.map(spoken).join(" ")) || tidy(attribute(element, "aria-label")) || tidy(labels.map(spoken).join(" "))
    )
  })
  const namedByContent =
    /^(button|link|heading|tab|menuitem\w*|option|cell|gridcell|\w+header|checkbox|radio|switch|treeitem|tooltip)$/
  const nameOf = (element: Element) => {
    const isByContent = namedByContent.test(roleOf(element) ?? "") || element.matches("img, svg")
    const caption = element.matches("fieldset, table") && element.querySelector(":scope > legend, :scope > caption")
    const content = isByContent ? spoken(element) : caption ? spoken(caption) : ""
    return labelOf(element) || tidy(content) || tidy(attribute(element, "title") ?? attribute(element, "placeholder"))
  }

  const placesIn = memo((parent: ParentNode) => {
    const counts = new Map<string, number>()
    const count = (tag: string) => counts.set(tag, (counts.get(tag) ?? 0) + 1).get(tag)
    return new Map([...parent.children].map((child) => [child, `/${child.localName}[${count(child.localName)}]`]))
  })
  const pathBy = (start: (element: Element) => string | undefined) => {
    const pathOf: (element: Element) => string = memo((element) => {
      const parent = element.parentNode
      if (!parent) return ""
      const host = parent.nodeType === 11 && (parent as ShadowRoot).host
      const above = host ? `${pathOf(host)}/#shadow-root` : isElement(parent) ? pathOf(parent) : ""
      return start(element) ?? above + placesIn(parent).get(element)
    })
    return pathOf
  }
  const xpathOf = pathBy(() => undefined)
  const idXpathOf = pathBy((element) => attribute(element, "id") && `//*[@id='${attribute(element, "id")}']`)

  /** Visits until `visit` answers true. */
  const walk = (element: Element, visit: (element: Element) => unknown): boolean =>
    visit(element) === true || childrenOf(element).some((child) => walk(child, visit))
  const holds = (outer: Element, inner: Element | null): boolean =>
    inner !== null && (inner === outer || holds(outer, parentOf(inner)))

  // As in the data that `relocate` was fitted to: small elements within 50 pixels of a small element.
  const isSmall = ({ width, height }: DOMRect) => width <= 600 && height <= 100
  const bandsOf = (top: number, bottom: number) =>
    Array.from({ length: Math.floor(bottom / 100) - Math.floor(top / 100) + 1 }, (_, at) => Math.floor(top / 100) + at)
  const textsByBand = memo((root: Element) => {
    const bands = memo((_: number): Array<Element> => [])
    const isFar = (element: Element) => {
      const { top, bottom, height } = rectOf(element)
      return (
        sole &&
        height > 0 &&
        (top > rectOf(sole).bottom + 150 || bottom < rectOf(sole).top - 150) &&
        !holds(element, sole)
      )
    }
    const visit = (element: Element) => {
      if (isFar(element)) return
      if (isSmall(rectOf(element)) && ownText(element) && isShown(element))
        for (const band of bandsOf(rectOf(element).top, rectOf(element).bottom)) bands(band).push(element)
      childrenOf(element).forEach(visit)
    }
    visit(root)
    return bands
  })
  const nearbyText = (element: Element) => {
    const { left, top, right, bottom } = rectOf(element)
    if (!isShown(element) || !isSmall(rectOf(element))) return undefined
    const bands = textsByBand(element.ownerDocument.documentElement)
    const near = [...new Set(bandsOf(top - 50, bottom + 50).flatMap((band) => bands(band).slice(0, 300)))].filter(
      (other) => {
        const box = rectOf(other)
        return (
          box.left < right + 50 &&
          box.right > left - 50 &&
          box.top < bottom + 50 &&
          box.bottom > top - 50 &&
          !holds(element, other)
        )
      }
    )
    return tidy(near.map(ownText).join(" "), 400) || undefined
  }

  const isRow = (element: Element) => /^(row|listitem|treeitem|article|option)$/.test(roleOf(element) ?? "")
  // The first class names a component; those after it tend to be states, such as selected.
  const kindOf = memo((element: Element) =>
    isRow(element)
      ? roleOf(element)
      : `${element.localName}.${element.classList[0] ?? ""}>${childrenOf(element)[0]?.localName}`
  )
  const textsIn = memo((element: Element) => {
    const found: Array<Element> = []
    let seen = 0
    walk(element, (inner) => (ownText(inner) && found.push(inner) >= 12) || ++seen > 300)
    return found
  })
  const groupsIn = memo((parent: Element) => {
    const groups = memo((_: string | undefined) => ({
      places: new Map<Element, number>(),
      shapes: new Map<string, number>(),
      texts: new Map<string, number>()
    }))
    for (const child of childrenOf(parent)) {
      const { places, shapes, texts } = groups(kindOf(child))
      places.set(child, places.size)
      shapes.set(shapeOf(child), (shapes.get(shapeOf(child)) ?? 0) + 1)
      for (const text of new Set(textsIn(child).map(ownText))) texts.set(text, (texts.get(text) ?? 0) + 1)
    }
    return groups
  })
  const shapeOf = memo((element: Element) =>
    childrenOf(element)
      .slice(0, 20)
      .map((child) => child.localName)
      .join()
  )
  /** The peers of an element that is a row or is repeated. */
  const groupOf = (element: Element) => {
    const parent = parentOf(element)
    if (!parent || element.matches("body, td, th, [role=cell], [role=gridcell]") || childrenOf(element).length === 0)
      return undefined
    const group = groupsIn(parent)(kindOf(element))
    const isRepeated =
      (group.shapes.get(shapeOf(element)) ?? 0) > 1 || (element.classList.length > 0 && group.places.size > 1)
    return group.places.has(element) && (isRow(element) || isRepeated) ? group : undefined
  }
  const textsBeside = (outer: Element, element: Element) =>
    textsIn(outer)
      .filter((other) => !holds(element, other))
      .map(ownText)
  const keyOf = (outer: Element, element: Element) => {
    const texts = textsBeside(outer, element).filter((text) => groupOf(outer)?.texts.get(text) === 1)
    // A row's number and its amounts change more readily than its name.
    return texts.find((text) => /\p{L}{2}/u.test(text)) ?? texts[0]
  }
  const itemOf = (element: Element): Fingerprint["item"] => {
    let plain: Fingerprint["item"]
    for (let up = parentOf(element); up; up = parentOf(up)) {
      const group = groupOf(up)
      const text = group && tidy(textsBeside(up, element).join(" "))
      if (!group || !text) continue
      const item = { text, key: keyOf(up, element), index: group.places.get(up) ?? 0, count: group.places.size }
      if (isRow(up)) return item
      // The cells of a row may look like items too: a real row, or a longer list around them, is what counts.
      if (!plain || item.count > plain.count) plain = item
    }
    return plain
  }

  const isLabel = (element: Element) => Boolean((element as HTMLLabelElement).control)
  const controlRoles = /^(button|link|\w+box|radio|switch|slider|spinbutton|tab|menuitem\w*|option|treeitem)$/
  const isControl = memo((element: Element) => {
    const parent = parentOf(element)
    const isPointedAt = styleOf(element).cursor === "pointer" && !(parent && styleOf(parent).cursor === "pointer")
    return (
      isField(element) ||
      controlRoles.test(roleOf(element) ?? "") ||
      (isPointedAt && !isLabel(element)) ||
      element.hasAttribute("onclick")
    )
  })
  const isInControl: (element: Element) => boolean = memo((element) => {
    const parent = parentOf(element)
    return parent !== null && (isControl(parent) || isLabel(parent) || isInControl(parent))
  })
  const aroundOf = (element: Element) => {
    const found: Array<ElementFacts["around"][number]> = []
    for (let up = parentOf(element); up && found.length < 5; up = parentOf(up)) {
      const isPart =
        up.matches("dialog, form, fieldset, section, nav, header, footer, main, aside, [role]") || isRow(up)
      const key = withPlace && groupOf(up) ? keyOf(up, element) : undefined
      if (!testIdOf(up) && !isPart && !(key && up.classList.length > 0)) continue
      const text = short(key ?? textsBeside(up, element)[0])
      found.push({
        tag: up.localName,
        role: roleOf(up),
        name: short(labelOf(up)),
        testId: testIdOf(up),
        classes: [...up.classList].slice(0, 4),
        text
      })
    }
    return found
  }
  const factsOf = (element: Element): ElementFacts => {
    // A wrapper has its child's text, and is not what anybody looks for.
    const namesItself =
      ownText(element) ||
      testIdOf(element) ||
      isControl(element) ||
      /^(heading|cell|alert|status)$/.test(roleOf(element) ?? "")
    const states = ["disabled", "checked", "required", "selected", "expanded", "pressed", "invalid"].filter(
      (state, at) => attribute(element, `aria-${state}`) === "true" || (at < 3 && element.matches(`:${state}`))
    )
    return {
      caption: namesItself ? short(textOf(element)) : undefined,
      label: short(labelOf(element)),
      placeholder: short(attribute(element, "placeholder")),
      title: short(attribute(element, "title")),
      type: typeOf(element),
      states,
      options:
        element.localName === "select"
          ? [...element.querySelectorAll("option")].slice(0, 12).map((it) => tidy(it.label, 60))
          : undefined,
      isVisible: isShown(element),
      hasOwnText: ownText(element) !== "",
      isLabel: isLabel(element),
      isControl: isControl(element),
      isInControl: isInControl(element),
      around: withPlace ? aroundOf(element) : []
    }
  }

  const hrefOf = (element: Element) => {
    const given = attribute(element, "href")
    if (!given || given === "#") return given
    try {
      const { protocol, origin, pathname, hash } = new URL(given, element.baseURI)
      if (!/^https?:$/.test(protocol)) return /^(mailto|tel):$/.test(protocol) ? protocol + pathname : protocol
      return (origin === location.origin ? "" : origin) + pathname + hash.replace(/[?&].*|[^#/]*=.*/, "")
    } catch {
      return undefined
    }
  }
  // The rows of an element's peers say nothing unless it is in a row itself.
  const hasItems = memo<void, unknown>(() => options.maxNearby !== 1 || (elements[0] && itemOf(elements[0])))
  const read = (element: Element, at: number): ReadElement => {
    if (options.pathsOnly) return { tag: element.localName, xpath: xpathOf(element) }
    const { x, y, width, height } = rectOf(element)
    const text = isField(element) ? labelOf(element) || tidy(attribute(element, "placeholder")) : tidy(textOf(element))
    return {
      tag: element.localName,
      text: text || undefined,
      role: roleOf(element),
      accessibleName: nameOf(element) || undefined,
      testId: testIdOf(element),
      id: attribute(element, "id"),
      name: attribute(element, "name"),
      href: hrefOf(element),
      alt: attribute(element, "alt"),
      classes: [...element.classList].slice(0, 16),
      xpath: xpathOf(element),
      idXpath: idXpathOf(element),
      nearbyText: withPlace && at < (options.maxNearby ?? maxElements) ? nearbyText(element) : undefined,
      item: withPlace && (at === 0 || hasItems()) ? itemOf(element) : undefined,
      isTransparent: isTransparent(element) || undefined,
      box: {
        x: Math.round(x + scrollX),
        y: Math.round(y + scrollY),
        width: Math.round(width),
        height: Math.round(height)
      },
      facts: options.withFacts ? factsOf(element) : undefined
    }
  }

  const chosen = new Set(options.descend ? [] : elements.slice(0, maxElements))
  if (options.descend)
    for (const root of elements)
      walk(root, (element) => {
        if (isShown(element) && !element.matches("html, body")) chosen.add(element)
        return chosen.size >= maxElements
      })
  return [...chosen].map(read)
}
