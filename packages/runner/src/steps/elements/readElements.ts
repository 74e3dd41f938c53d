/// <reference lib="dom" />
/// <reference lib="dom.iterable" />

/** The states that Playwright itself judges. */
export type State = "visible" | "enabled" | "editable" | "checked"

/** What to read. All but `texts`, `url` and `title` are read only when exactly one element matches. */
export interface Wanted {
  readonly states?: ReadonlyArray<State>
  readonly texts?: boolean
  readonly text?: boolean
  readonly value?: boolean
  readonly values?: boolean
  readonly attribute?: ReadonlyArray<string>
  readonly property?: ReadonlyArray<string>
  readonly css?: ReadonlyArray<string>
  readonly classes?: boolean
  readonly focused?: boolean
  readonly empty?: boolean
  readonly inViewport?: boolean
  readonly url?: boolean
  readonly title?: boolean
}

export interface Reading extends Partial<Record<State | "focused" | "empty" | "inViewport", boolean>> {
  count: number
  /** The element cannot have what is wanted, and no waiting will change that. */
  error?: string
  /** The `type` of the input that the element is, or is the label of. */
  inputType?: string
  texts?: Array<string>
  text?: string
  value?: string | Array<string>
  attribute?: Record<string, string | undefined>
  property?: Record<string, unknown>
  css?: Record<string, string>
  classes?: Array<string>
  url?: string
  title?: string
}

/** Reads what Playwright's assertions read. It runs in the page, so it can use nothing from outside its own body. */
export const readElements = async (elements: ReadonlyArray<Element>, wanted: Wanted): Promise<Reading> => {
  const textOf = (node: Node): string => {
    if (node.nodeType === Node.TEXT_NODE) return node.nodeValue ?? ""
    if (/^(SCRIPT|NOSCRIPT|STYLE)$/.test(node.nodeName) || document.head?.contains(node)) return ""
    if (node instanceof HTMLInputElement && /^(submit|button|reset)$/.test(node.type)) return node.value
    const shadow = node instanceof Element && node.shadowRoot ? textOf(node.shadowRoot) : ""
    return Array.from(node.childNodes, textOf).join("") + shadow
  }
  const controlOf = (node: Element) => {
    if (node.matches("input, textarea, select") || (node instanceof HTMLElement && node.isContentEditable)) return node
    const owner = node.closest("button, [role=button], [role=checkbox], [role=radio]") ?? node
    const isControl = owner.matches(
      "a, button, option, optgroup, [role=link], [role=button], [role=checkbox], [role=radio]"
    )
    return (!isControl && owner.closest("label")?.control) || owner
  }
  const byName = <Value>(names: ReadonlyArray<string>, read: (name: string) => Value) =>
    Object.fromEntries(names.map((name) => [name, read(name)]))

  const reading: Reading = { count: elements.length }
  if (wanted.url) reading.url = location.href
  if (wanted.title) reading.title = document.title
  if (wanted.texts) reading.texts = elements.map(textOf)
  const [element] = elements
  if (!element || elements.length > 1) return reading

  const control = controlOf(element)
  const isField = (node: Element) => node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement
  if (control instanceof HTMLInputElement) reading.inputType = control.type
  if (wanted.text) reading.text = textOf(element)
  if (wanted.values) {
    if (control instanceof HTMLSelectElement && control.multiple)
      reading.value = Array.from(control.selectedOptions, (option) => option.value)
    else reading.error = "Not a select element with a multiple attribute"
  } else if (wanted.value) {
    if (isField(control) || control instanceof HTMLSelectElement) reading.value = control.value
    else reading.error = "Not an input element"
  }
  if (wanted.attribute) reading.attribute = byName(wanted.attribute, (name) => element.getAttribute(name) ?? undefined)
  if (wanted.css) reading.css = byName(wanted.css, (name) => getComputedStyle(element).getPropertyValue(name))
  if (wanted.property)
    reading.property = byName(wanted.property, (name) =>
      name.split(".").reduce<unknown>((owner, key) => Reflect.get(Object(owner), key), element)
    )
  if (wanted.classes) reading.classes = [...element.classList]
  if (wanted.empty) reading.empty = isField(element) ? !element.value : !element.textContent?.trim()
  if (wanted.focused)
    reading.focused = Reflect.get(element.getRootNode(), "activeElement") === element && document.hasFocus()
  if (wanted.inViewport)
    reading.inViewport = await new Promise((resolve) => {
      const observer = new IntersectionObserver(([entry]) => {
        observer.disconnect()
        resolve((entry?.intersectionRatio ?? 0) > 0)
      })
      observer.observe(element)
      // An idle page paints no frame, and without one the observer is not called.
      requestAnimationFrame(() => {})
    })
  return reading
}
