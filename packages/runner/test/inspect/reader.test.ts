import { relocate } from "@vera/core"
import { describe, expect, it } from "vitest"
import { fingerprintOf, readCandidates, targetFor } from "../../src/inspect/readCandidates.ts"
import { readFingerprints } from "../../src/inspect/readFingerprints.ts"
import { runnerFor, sees, startBrowser, startSite } from "../steps/stage.ts"

const site = await startSite()
const page = await (await startBrowser()).newPage()
const open = (html) => page.goto(site.url + site.serve(html))
const rows = (names) =>
  names.map((name, at) => `<tr><td>${at + 1}<td>${name}<td><button id=del${at}>Delete</button>`).join("")
const cards = (names) =>
  names.map((name) => `<div class=card><h3>${name}</h3><div><button>Buy</button></div></div>`).join("")

describe("reading a page's elements", () => {
  it("gives every element a target that a step resolves to it alone, through shadow roots and frames", async () => {
    await open(`<nav><a href="/a?token=t0ps3cret">Save as</a></nav><button>Save</button><button>Save all</button>
      <table>${rows(["Ann", "Bob"])}</table><div>${cards(["Tea", "Mug"])}</div><p>{{ raw }}</p><i>x</i><i>x</i>
      <label>Name <input></label><span data-testid=total>4</span><svg width=9 height=9></svg>
      <x-box><template shadowrootmode=open><b>Shadow</b><slot></slot></template><b>Light</b></x-box>
      <iframe title=Pay srcdoc="<button>Save</button><iframe srcdoc='<input placeholder=Card>'></iframe>"></iframe>`)
    const candidates = await readCandidates(page)
    const targets = await Promise.all(candidates.map((it) => targetFor(page, it)))
    expect(targets).toEqual(
      expect.arrayContaining([
        { role: "button", name: "Save", exact: true },
        { role: "button", name: "Delete", within: { role: "row", hasText: "Bob" } },
        { role: "button", name: "Buy", within: { css: "div.card", hasText: "Mug" } },
        { role: "textbox", name: "Name" },
        { testId: "total" },
        { text: "Shadow" },
        { text: "Light" },
        { role: "textbox", name: "Card", frame: { css: "iframe", frame: { title: "Pay" } } }
      ])
    )
    expect(JSON.stringify(candidates)).not.toContain("t0ps3cret")
    const steps = targets.map((target, at) => sees(target, { property: { localName: candidates[at].tag } }))
    expect((await runnerFor(site, page)(steps)).failure).toBeUndefined()
  })

  it("never reads what a field holds", async () => {
    await open(`<table><tr><td><input value=hunter2><td><label>Note <textarea>hunter2</textarea></label>
      <td><div contenteditable><p>hunter2</p></div><td><input type=password id=p value=hunter2>
      <td><button aria-labelledby=p>Go</button></table>`)
    const candidates = await readCandidates(page, { withFacts: true })
    const targets = await Promise.all(candidates.map((it) => targetFor(page, it)))
    expect(targets).not.toContain(undefined)
    expect(JSON.stringify([candidates, targets])).not.toContain("hunter2")
  })

  it("says which row or card an element is in", async () => {
    await open(`<table>${rows(["Ann", "Bob"])}</table><div>${cards(["Tea", "Mug", "Pot"])}</div><button>Pay</button>`)
    const itemOf = async (name, at) => (await fingerprintOf(page.getByRole("button", { name }).nth(at))).item
    expect(await itemOf("Delete", 1)).toEqual({ text: "2 Bob", key: "Bob", index: 1, count: 2 })
    expect(await itemOf("Buy", 2)).toEqual({ text: "Pot", key: "Pot", index: 2, count: 3 })
    expect(await itemOf("Pay", 0)).toBeUndefined()
  })

  it("works from its source alone, and lets `relocate` follow a refactor", async () => {
    const form = (button) => `<h1>Cart</h1><form id=cart><label>Coupon <input name=coupon></label>${button}</form>`
    await open(form("<button class=pay>Pay now</button>"))
    const [old] = await page.evaluate(`(${readFingerprints})([document.querySelector("button")])`)
    expect(old).toMatchObject({ role: "button", idXpath: "//*[@id='cart']/button[1]", nearbyText: "Coupon" })
    await open(form("<span><button class='btn primary'>Pay now</button></span>"))
    expect(relocate(old, await readCandidates(page))).toMatchObject({ candidate: { tag: "button" } })
  })
})
