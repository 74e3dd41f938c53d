// Sixty tests of the shop in examples/, nearly all of them logged in.
import { click, expect, fill, goto } from "./describe.mjs"

const products = [
  ["house-blend", "House Blend", 1200],
  ["ethiopia-guji", "Ethiopia Guji", 1800],
  ["night-owl-decaf", "Night Owl Decaf", 1400],
  ["hand-grinder", "Hand Grinder", 6500],
  ["stoneware-mug", "Stoneware Mug", 1600]
]
const money = (cents) => `$${(cents / 100).toFixed(2)}`
const button = (name) => ({ role: "button", name })
const link = (name) => ({ role: "link", name })
const card = { testId: "product-card" }
const toCart = (slug) => [goto(`/products/${slug}`), click(button("Add to cart")), click(link("Cart"))]
const coupon = (code) => [fill({ label: "Coupon" }, code), click(button("Apply"))]
const pay = (address) => [click(link("Check out")), fill({ label: "Delivery address" }, address), click(button("Pay"))]
const signIn = (email, password) => [
  goto("/login"),
  fill({ label: "Email" }, email),
  fill({ label: "Password" }, password),
  click(button("Sign in"))
]

const ofProduct = ([slug, name, cents]) => [
  {
    name: `${name} is found by its name`,
    steps: [
      goto("/"),
      fill({ label: "Search" }, name),
      expect(card, { count: 1 }),
      expect(card, { text: { contains: name } })
    ]
  },
  {
    name: `${name} opens from the catalogue`,
    steps: [goto("/"), click(link(name)), expect({ testId: "price" }, { text: money(cents) })]
  },
  {
    name: `${name} suggests others`,
    steps: [goto(`/products/${slug}`), expect({ testId: "price" }, { text: money(cents) }), expect(card, { count: 2 })]
  },
  {
    name: `${name} is taxed in the cart`,
    steps: [...toCart(slug), expect({ testId: "tax" }, { text: money(Math.round(cents * 0.08)) })]
  },
  {
    name: `three of ${name} cost three times as much`,
    steps: [
      ...toCart(slug),
      fill({ label: `Quantity of ${name}` }, "3"),
      expect({ testId: "subtotal" }, { text: money(3 * cents) }),
      expect({ testId: "cart-count" }, { text: "3" })
    ]
  },
  {
    name: `${name} leaves the cart`,
    steps: [...toCart(slug), click(button("Remove")), expect({ text: "Your cart is empty." }, { visible: true })]
  },
  {
    name: `a coupon takes a tenth off ${name}`,
    steps: [...toCart(slug), ...coupon("welcome10"), expect({ testId: "discount" }, { text: `−${money(cents / 10)}` })]
  },
  {
    name: `an unknown coupon for ${name} is refused`,
    steps: [
      ...toCart(slug),
      ...coupon("FREECOFFEE"),
      expect({ role: "alert" }, { text: "We do not know that coupon." })
    ]
  },
  {
    name: `the cart keeps ${name} over a reload`,
    steps: [...toCart(slug), { action: "reload" }, expect({ testId: "subtotal" }, { text: money(cents) })]
  },
  {
    name: `${name} is bought`,
    steps: [
      ...toCart(slug),
      ...pay("2 Crema Lane"),
      expect({ testId: "order", hasText: name, nth: 0 }, { text: { contains: "Paid" } }),
      expect({ testId: "cart-count" }, { text: "0" })
    ]
  }
]

const heading = (name) => expect({ role: "heading", name }, { visible: true })
const others = [
  { name: "the catalogue lists every product", steps: [goto("/"), expect(card, { count: 6 })] },
  {
    name: "a search with no match says so",
    steps: [goto("/"), fill({ label: "Search" }, "teapot"), expect({ text: "Nothing matches" }, { visible: true })]
  },
  {
    name: "a sold-out product cannot be added",
    steps: [goto("/products/pour-over-kettle"), expect(button("Add to cart"), { enabled: false })]
  },
  {
    name: "checkout needs an address",
    steps: [...toCart("house-blend"), ...pay(""), expect({ role: "alert" }, { text: "Please check what you entered." })]
  },
  {
    name: "the account is saved",
    steps: [goto("/account"), click(button("Save")), expect({ role: "status" }, { text: "Saved." })]
  },
  { name: "the orders open from the header", steps: [goto("/"), click(link("Orders")), heading("Your orders")] },
  {
    name: "a member is kept out of the admin page",
    steps: [goto("/admin"), expect({ role: "alert" }, { text: "Only admins can see this page." })]
  },
  { name: "a visitor is sent to sign in", role: null, steps: [goto("/orders"), heading("Welcome back")] },
  {
    name: "a wrong password is refused",
    role: null,
    steps: [
      ...signIn("mia@example.com", "decaf-please"),
      expect({ role: "alert" }, { text: "Wrong email or password." })
    ]
  },
  {
    name: "the admin signs in and sees the sales",
    role: null,
    steps: [...signIn("ada@example.com", "espresso-please"), click(link("Admin")), heading("Sales")]
  }
]

export default {
  start: (port) => ({ command: "node node_modules/tsx/dist/cli.mjs server/main.ts", variables: { PORT: `${port}` } }),
  login: [...signIn("mia@example.com", "espresso-please"), expect(link("Account"), { visible: true })],
  tests: [...products.flatMap(ofProduct), ...others]
}
