// The faults of one batch are planted together, and each has a test that no other of them breaks first. The labels are
// model-labelled.
import { heldBack } from "./plant.mjs"

const labelled =
  (label) =>
  (what, test, ...edits) => ({ label, what, test, edits })
const [bug, refactor] = ["app-bug", "test-bug"].map(labelled)
const weather = (label, what, test, path, does) => ({ ...labelled(label)(what, test), weather: { path, does } })
const onBase = (label, what, test, edit, ...edits) => ({ ...labelled(label)(what, test, ...edits), onBase: [edit] })
const page = (name) => `src/pages/${name}.tsx`
const en = "src/locales/en.json"

export const shopStepTests = {
  "step price":
    "[{ action: goto, url: /products/house-blend }, { action: expect, target: { testId: price }, text: $12.00 }]",
  "step search": '[{ action: http, url: "/api/products?q=peach", expect: { status: 200 } }]',
  "step logo": "[{ action: goto, url: /login }, { action: expect, target: { testId: logo }, visible: true }]"
}

export const shopBatches = [
  {
    faults: [
      bug("a wrong tax", "the cart adds shipping and tax", [
        "server/pricing.ts",
        "cents * TAX_RATE",
        "cents * TAX_RATE * 2"
      ]),
      bug("a 500 from changed code", "search narrows the catalogue", [
        "server/products.ts",
        "instr(lower(name",
        "instr(lower(title"
      ]),
      bug("a removed button", "removing the last item", [
        page("Cart"),
        /<button type="button" className="quiet".*?<\/button>/s,
        ""
      ]),
      bug("a changed text", "low stock is called out", [en, "Only {count} left", "Only {cuont} left"]),
      bug("a page that throws", "sales and low stock", [page("Admin"), "{sales.orders}", "{sales.today.orders}"]),
      bug("a wrong colour", "a wrong password is refused", ["src/styles.css", "color: #a01818", "color: #fde8e8"]),
      bug("a 503 from changed code", "a new name is kept", [
        "server/users.ts",
        'db.run("update users',
        'if (name) throw new HttpError(503, "invalid")\n  db.run("update users'
      ]),
      bug("a 500 in a step test", "step search"),
      ...heldBack(
        bug("a wrong order", "nearest neighbours", [
          "server/related.ts",
          "distance(a) - distance(b)",
          "distance(b) - distance(a)"
        ]),
        bug("a dropped line of a template", "an order has an invoice", [
          "server/templates/invoice.html",
          /<p data-testid.*<\/p>/,
          ""
        ]),
        bug("a worker that throws", "orders export as CSV", [
          "src/export/csv.worker.ts",
          "String(value).replaceAll",
          "value.replaceAll"
        ]),
        bug("a changed accessible name", "a large order ships free", [
          page("Cart"),
          "{ name: line.name }",
          "{ name: line.slug }"
        ]),
        bug("a wrong message", "checkout needs an address", [
          page("Checkout"),
          "<Alert error={error} />",
          "<Alert error={error && 1} />"
        ]),
        bug("a dropped check", "a member is kept out", ["server/routes/admin.ts", "!== Role.Admin", "=== undefined"])
      )
    ]
  },
  {
    faults: [
      refactor("a renamed test id", "the cart adds shipping and tax", [
        "src/components/Totals.tsx",
        '"tax"',
        '"tax-amount"'
      ]),
      refactor("a removed test id", "sales and low stock", [page("Admin"), ' data-testid="revenue"', ""]),
      refactor("a renamed test id, in a step test", "step price", [page("Product"), '"price"', '"product-price"']),
      refactor("a slip in a spec", "the API keeps orders", [
        "e2e/api.spec.ts",
        "expect(response.status())",
        "expect(reponse.status())"
      ]),
      weather("environment", "a gateway answers 502", "search narrows the catalogue", "/api/products?q=Peach", "502"),
      weather("environment", "a gateway answers 503, in a step test", "step search", "/api/products?q=peach", "503"),
      ...heldBack(
        refactor("a renamed test id of a list", "the catalogue lists every product", [
          "src/components/ProductCard.tsx",
          '"product-card"',
          '"tile"'
        ]),
        refactor("a removed test id, in a step test", "step logo", [
          "src/components/Header.tsx",
          ' data-testid="logo"',
          ""
        ]),
        refactor("a renamed test id in a condition", "a coupon takes ten percent", [
          "src/components/Totals.tsx",
          '"discount"',
          '"saving"'
        ]),
        weather("environment", "a gateway answers 504", "a sold-out product", "/api/products/pour-over-kettle", "504"),
        weather(
          "environment",
          "a dropped connection",
          "low stock is called out",
          "/api/products/night-owl-decaf",
          "reset"
        )
      )
    ]
  },
  {
    retries: 1,
    faults: [
      weather("flake", "an answer is late once", "search narrows the catalogue", "/api/products?q=Peach", "late once"),
      weather(
        "flake",
        "an answer is late once, in a step test",
        "step price",
        "/api/products/house-blend",
        "late once"
      ),
      bug("a race: the answer does not wait for a cold cache", "sales and low stock", [
        "server/routes/admin.ts",
        "  response.json(sales)",
        "  setTimeout(() => Object.assign(request.app.locals, { sales }))\n  response.json(request.app.locals.sales ?? {})"
      ]),
      ...heldBack(
        weather(
          "flake",
          "a page is late once",
          "low stock is called out",
          "/api/products/night-owl-decaf",
          "late once"
        ),
        weather("flake", "a quote is late once", "checkout needs an address", "/api/quote", "late once"),
        weather(
          "environment",
          "a gateway answers 503 once",
          "a sold-out product",
          "/api/products/pour-over-kettle",
          "503 once"
        ),
        bug("a race: a template is used before it is read", "an order has an invoice", [
          "server/invoice.ts",
          /const template = await (.*)/,
          'readFile(new URL("./templates/invoice.html", import.meta.url), "utf8").then((text) => (globalThis.template = text))\n  const { template } = globalThis'
        ])
      )
    ]
  },
  {
    faults: [
      onBase(
        "already-failing",
        "a wrong tax on the base",
        "the cart adds shipping and tax",
        ["server/pricing.ts", "cents * TAX_RATE", "cents * 0.1"],
        ["server/pricing.ts", "sum + line.totalCents", "line.totalCents + sum"]
      ),
      onBase("already-failing", "a lost test id on the base, in a step test", "step logo", [
        "src/components/Header.tsx",
        '"logo"',
        '"mark"'
      ]),
      onBase(
        "app-bug",
        "a crash on top of a failure on the base",
        "sales and low stock",
        [page("Admin"), "<= LOW_STOCK", "> LOW_STOCK"],
        [page("Admin"), "{sales.orders}", "{sales.week.orders}"]
      ),
      ...heldBack(
        onBase("already-failing", "a 500 on the base", "search narrows the catalogue", [
          "server/products.ts",
          'order by rowid",\n',
          'order by rank",\n'
        ]),
        onBase(
          "already-failing",
          "a wrong text on the base",
          "a wrong password is refused",
          [en, "Wrong email or password.", "Wrong."],
          [page("Login"), 'navigate("/")', 'navigate("/", {})']
        ),
        onBase("already-failing", "a removed button on the base", "orders export as CSV", [
          page("Orders"),
          /<button type="button" onClick=\{\(\) => export.*?<\/button>/s,
          ""
        ]),
        onBase(
          "app-bug",
          "another wrong text than on the base",
          "low stock is called out",
          [en, "Only {count} left", "{count} left"],
          [page("Product"), "{ count: stock }", "{ count: LOW_STOCK + 1 }"]
        )
      )
    ]
  }
]
