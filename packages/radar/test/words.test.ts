import { expect, it } from "vitest"
import { diffElements } from "../src/change/diffElements.ts"
import { isDestructiveAddress } from "../src/crawl/isDestructive.ts"
import { onlyReads } from "../src/crawl/onlyReads.ts"
import { mergeLoads } from "../src/page/mergeLoads.ts"
import { patternOf } from "../src/page/patternOf.ts"
import { withoutGenerated } from "../src/page/withoutGenerated.ts"

it.each([
  ["/orders/17/?sort=date#top", "/orders/:id"],
  ["/u/0b9f6c1e-52a4-4d7e-9c11-7e2f4a6b8d90/edit", "/u/:id/edit"],
  ["/calendar/2031/march", "/calendar/:id/:id"],
  ["/base64-string-converter", "/base64-string-converter"],
  ["/settings?utm_source=x&tab=billing&page=2", "/settings?tab=billing"],
  ["/index.html#/orders/4?x=1", "/#/orders/:id"]
])("takes %s for the page %s", (url, pattern) => expect(patternOf(url)).toBe(pattern))

it.each([
  ["radix-:r1f:", "radix-*"],
  ["ember482", "ember*"],
  ["items[3][qty]", "items[*][qty]"],
  ["id-kqw7ztvhob", "id-*"],
  ["tab-base64url", "tab-base*url"],
  ["address2", "address2"],
  ["firstName", "firstName"]
])("keeps of the id %s only %s", (id, kept) => expect(withoutGenerated(id)).toBe(kept))

it.each([
  ["/users/sign_out", true],
  ["/wp-login.php?action=logout", true],
  ["/#/mail/4/archive", true],
  ["/archive", false],
  ["/blog/outline", false]
])("judges whether %s acts", (address, acts) => expect(isDestructiveAddress(address)).toBe(acts))

it.each([
  ["/graphql", [{ query: "{ a }" }, { query: 'query { mutation(x: "mutation {") }' }], true],
  ["/graphql", [{ query: "{ a }" }, { query: "query A { a } mutation B { b }" }], false],
  ["/graphql", { operationName: "SaveUser" }, false],
  ["/api/search", { query: "mug" }, true],
  ["/api/notifications/read", {}, false],
  ["/api/auth/refresh", {}, true]
])("judges whether a POST to %s with %j only reads", (path, body, reads) =>
  expect(onlyReads({ method: "POST", url: `http://app${path}`, postData: JSON.stringify(body) })).toBe(reads)
)

it("sees no move where one random id among several passed for a word", () => {
  const box = { x: 0, y: 0, width: 1, height: 1 }
  const fields = (...ids) => ({
    elements: ids.flatMap((id) => [
      { tag: "input", id, within: "", box },
      { tag: "button", within: "", box }
    ]),
    emptyLists: []
  })
  expect(diffElements(fields("id-banotirelu", "id-*", "id-*"), fields("id-*", "id-*", "id-*"))).toEqual([])
})

it("knows a field by its place among its kind, although its id is random and a picture comes late", () => {
  const box = { x: 0, y: 0, width: 1, height: 1 }
  const [field, picture] = [(id) => ({ tag: "input", id, within: "", box }), { tag: "img", within: "", box }]
  const elements = mergeLoads([field("id-kelomatiru")], [field("id-sovenadulo"), picture])
  const baseline = { elements: [field("id-banotirelu"), picture], emptyLists: [] }
  expect(diffElements(baseline, { elements, emptyLists: [] })).toEqual([])
})

it("takes a row whose random id passed for a word as one more row of its list", () => {
  const box = { x: 0, y: 0, width: 1, height: 1 }
  const rows = (...ids) => ({
    elements: ids.map((id) => ({ tag: "input", id, within: "", box, list: "a" })),
    emptyLists: []
  })
  expect(diffElements(rows("id-juoys*iifc", "id-*"), rows("id-*"))).toEqual([])
  expect(diffElements(rows("id-*"), rows("id-juoys*iifc", "id-*"))).toEqual([])
  expect(diffElements(rows("coupon", "id-*"), rows("id-*"))).toHaveLength(1)
})
