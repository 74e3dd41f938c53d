import type { ElementChange, PageElement } from "@vera/core/radar"

const attributes = { testId: "test id", id: "id", name: "name", type: "type", role: "role", href: "target" } as const

const describeElement = ({ tag, role, text, testId, id, name }: PageElement) => {
  const handle = text ? `"${text}"` : (testId ?? (id && `#${id}`) ?? name)
  return [role ?? (tag === "a" ? "link" : tag), handle].filter(Boolean).join(" ")
}

const placeOf = ({ within }: PageElement) => within.split(" ").at(-1) || "the page"

const differences = (before: PageElement, after: PageElement) => [
  ...(before.tag === after.tag ? [] : [`is <${after.tag}>, not <${before.tag}>`]),
  ...(Object.keys(attributes) as Array<keyof typeof attributes>).flatMap((key) => {
    const [was, is, word] = [before[key], after[key], attributes[key]]
    if (was === is) return []
    return is === undefined ? `lost its ${word} ${was}` : `has the ${word} ${is}${was ? `, not ${was}` : ""}`
  })
]

export const added = (after: PageElement): ElementChange => ({
  ...{ kind: "added", after },
  summary: `${describeElement(after)} is new in ${placeOf(after)}`
})

export const removed = (before: PageElement): ElementChange => ({
  ...{ kind: "removed", before },
  summary: `${describeElement(before)} is gone from ${placeOf(before)}`
})

export const changed = (before: PageElement, after: PageElement): ElementChange => ({
  ...{ kind: "changed", before, after },
  summary: `${describeElement(before)} ${differences(before, after).join(" and ")}`
})

export const moved = (before: PageElement, after: PageElement): ElementChange => ({
  ...{ kind: "moved", before, after },
  summary: `${describeElement(before)} moved ${
    before.within === after.within
      ? `within ${placeOf(after)}`
      : `from ${before.within || "the page"} to ${after.within || "the page"}`
  }`
})
