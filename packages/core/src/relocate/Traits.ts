import type { Fingerprint } from "./Fingerprint.ts"

const maxTextLength = 200

export const words = (text = ""): Array<string> => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
export const nameParts = (name = "") => words(name.replace(/(?<=[a-z])(?=[A-Z])/g, " "))

/** A link that goes nowhere says nothing of what it is. */
const destination = (href = "") => {
  const url = href && !href.endsWith("#") ? URL.parse(href, "http://page/") : null
  if (!url || url.protocol === "javascript:") return ""
  return `${url.hostname.replace(/^www\./, "")}${url.pathname.replace(/\/$/, "")}${url.hash}`.toLowerCase()
}

/** A link often becomes a button, and one heading another; neither becomes a box around it. */
const kindOf = ({ tag, role = "" }: Fingerprint) => {
  const name = tag.toLowerCase()
  if (/^(a|button|summary)$/.test(name) || /^(button|link|tab|menuitem)$/.test(role)) return "control"
  if (/^(input|select|textarea)$/.test(name)) return "field"
  if (/^h\d$/.test(name)) return "heading"
  return "content"
}

/** A fingerprint in the form in which it is compared. */
export const traitsOf = (element: Fingerprint) => {
  const textWords = words((element.text || element.accessibleName || element.alt)?.slice(0, maxTextLength))
  const href = destination(element.href)
  const id = element.testId || element.id || ""
  return {
    tag: element.tag.toLowerCase(),
    kind: kindOf(element),
    text: textWords.join(""),
    textWords: new Set(textWords),
    // A number at the end of an id is a position, or was generated.
    ids: [element.testId, element.id].filter((it) => it && !/\d\W*$/.test(it)),
    idParts: new Set(nameParts(id)),
    name: element.name ?? "",
    href,
    hrefParts: new Set(words(href.replace(/^[^/]*\.[^/.]*\.[^/.]*/, (host) => host.replace(/\./, "/")))),
    classes: new Set(element.classes?.filter(Boolean)),
    classParts: new Set(element.classes?.flatMap(nameParts)),
    nearby: new Set(words(element.nearbyText)),
    steps: element.xpath?.split("/").filter(Boolean) ?? [],
    idXpath: element.idXpath ?? "",
    box: element.box
  }
}
export type Traits = ReturnType<typeof traitsOf>
