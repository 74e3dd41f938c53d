// Step tests of the shop, besides those that it ships with, so that the edits meet every kind of target.
const withMug = "{ action: use, group: open-cart-with, with: { product: stoneware-mug } }"
const withBoth = `{ action: use, group: open-cart-with }\n  - ${withMug}`

export const shopStepTests = {
  search: `
  - { action: goto, url: / }
  - { action: fill, target: { css: "input[type=search]" }, value: mug }
  - { action: expect, target: { testId: product-card }, count: 1 }`,
  catalogue: `
  - { action: goto, url: / }
  - { action: expect, target: { role: heading, name: Fresh from the roaster }, visible: true }
  - { action: expect, target: { testId: product-card }, count: { gt: 3 } }`,
  product: `
  - { action: goto, url: / }
  - { action: click, target: { role: link, name: House Blend } }
  - { action: expect, target: { testId: price }, text: $12.00 }`,
  badge: `
  - { action: goto, url: /products/house-blend }
  - { action: click, target: { css: main > button } }
  - { action: expect, target: { testId: cart-count }, text: "1" }`,
  remove: `
  - ${withBoth}
  - { action: click, target: { role: button, name: Remove, within: { testId: cart-line, hasText: Mug } } }
  - { action: expect, target: { testId: subtotal }, text: $12.00 }`,
  quantity: `
  - ${withBoth}
  - { action: fill, target: { label: Quantity of Stoneware Mug }, value: "2" }
  - { action: expect, target: { testId: cart-count }, text: "3" }`,
  "bad-coupon": `
  - ${withMug}
  - { action: fill, target: { css: "input[name=coupon]" }, value: NOPE }
  - { action: click, target: { css: form.inline button } }
  - { action: expect, target: { css: .alert }, text: We do not know that coupon. }`,
  discount: `
  - ${withMug}
  - { action: expect, target: { testId: discount }, visible: false }
  - { action: fill, target: { label: Coupon }, value: "{{coupon}}" }
  - { action: press, key: Enter }
  - { action: expect, target: { testId: discount }, visible: true }`,
  shipping: `
  - ${withMug}
  - { action: expect, target: { testId: shipping }, text: { contains: $ } }`,
  save: `
  - { action: goto, url: /account }
  - { action: click, target: { role: button, name: Save } }
  - { action: expect, target: { text: Saved. }, visible: true }`,
  "sign-in": `
  - { action: clearCookies }
  - { action: goto, url: /login }
  - { action: fill, target: { label: Email }, value: ada@example.com }
  - { action: fill, target: { label: Password }, value: "{{secret.SHOP_PASSWORD}}" }
  - { action: click, target: { xpath: "//form/button" } }
  - { action: expect, target: { role: link, name: Admin }, visible: true }`
}
