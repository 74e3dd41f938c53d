import { relocate } from "@vera/core"
import { describe, expect, it } from "vitest"

const button = (text, at, more = {}) => ({
  tag: "button",
  role: "button",
  text,
  classes: ["action"],
  xpath: `/html[1]/body[1]/main[1]/div[1]/button[${at + 1}]`,
  nearbyText: ["Order 17", "Edit", "Archive", "Delete"].filter((other) => other !== text).join(" "),
  box: { x: 100 + 110 * at, y: 200, width: 100, height: 32 },
  ...more
})
const heading = { tag: "h1", text: "Order 17", box: { x: 100, y: 120, width: 600, height: 40 } }
const edit = button("Edit", 0, { testId: "edit-order" })
const others = [heading, button("Archive", 1), button("Delete", 2)]

describe("relocate", () => {
  it.each([
    ["a new test id", { testId: "order-edit" }],
    ["no test id", { testId: undefined }],
    ["new classes and a wrapper", { classes: ["css-1x2y"], xpath: "/html[1]/body[1]/div[2]/span[1]/button[1]" }],
    ["other wording", { text: "Change" }],
    ["a link in place of a button", { tag: "a", role: "link", href: "/orders/17/edit" }]
  ])("finds an element with %s", (_, change) => {
    const today = { ...edit, ...change }
    expect(relocate(edit, [...others, today])).toMatchObject({ _tag: "Found", candidate: today, index: 3 })
  })

  it("does not take the neighbour that slid into the place of a removed element", () => {
    const today = [heading, button("Archive", 0), button("Delete", 1)]
    expect(relocate(edit, today)).toMatchObject({ _tag: "Abstained", reason: "removed" })
  })

  it("abstains between two elements that are equally like it, and names both", () => {
    const twins = [160, 240].map((y) => ({ ...edit, box: { ...edit.box, y } }))
    const answer = relocate(edit, [heading, ...twins])
    expect(answer).toMatchObject({ _tag: "Abstained", reason: "ambiguous" })
    expect(answer.nearest.slice(0, 2).map((it) => it.index)).toEqual(expect.arrayContaining([1, 2]))
  })

  it("does not take a footer's copy of a link that left a menu", () => {
    const link = (text, x, y) => ({
      ...{ tag: "a", text, id: text, href: `/${text}`, classes: ["link"] },
      box: { x, y, width: 200, height: 30 }
    })
    const today = [link("Prices", 20, 100), link("Blog", 20, 130), link("Careers", 700, 1500)]
    expect(relocate(link("Careers", 20, 130), today)).toMatchObject({ _tag: "Abstained", reason: "copy" })
  })

  it("counts a link and the span that fills it as one element", () => {
    const span = { ...edit, tag: "span", role: undefined, testId: undefined }
    expect(relocate(edit, [span, edit, ...others])).toMatchObject({ _tag: "Found", index: 1 })
  })

  it("abstains on an empty page", () => {
    expect(relocate(edit, [])).toEqual({ _tag: "Abstained", reason: "removed", nearest: [] })
  })

  it("needs no positions", () => {
    const bare = ({ tag, text }) => ({ tag, text })
    expect(relocate(bare(edit), [...others, edit].map(bare))).toMatchObject({ _tag: "Found", index: 3 })
  })
})
