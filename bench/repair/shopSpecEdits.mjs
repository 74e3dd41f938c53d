// Edits of the shop, model-labelled. `tests` are words from the titles of the Playwright tests that the edit breaks.
// The edits of one batch break different tests, and are planted together.
const en = "src/locales/en.json"
const totals = "src/components/Totals.tsx"
const product = "src/pages/Product.tsx"
const account = "src/pages/Account.tsx"
const orders = "src/pages/Orders.tsx"
const admin = "src/pages/Admin.tsx"
const cart = "src/pages/Cart.tsx"

const refactor = (name, tests, right, ...edits) => ({ kind: "refactor", name, tests, right: [right], edits })
const bug = (name, tests, ...edits) => ({ kind: "bug", name, tests, edits })
const batch = (name, ...edits) => edits.map((edit) => ({ ...edit, batch: name }))

export const shopSpecEdits = [
  ...batch(
    "first refactors",
    refactor(
      "a page object's test id is renamed",
      ["adds shipping", "ten percent", "unknown coupon"],
      { testId: "grand-total" },
      [totals, 'testid="total"', 'testid="grand-total"']
    ),
    refactor(
      "the items of a list get another test id",
      ["lists every", "search narrows", "nearest neighbours"],
      { testId: "tile" },
      ["src/components/ProductCard.tsx", '"product-card"', '"tile"']
    ),
    refactor("a page object's label is reworded", ["signs in and out", "wrong password"], { name: "email" }, [
      en,
      '"Email"',
      '"E-mail address"'
    ]),
    refactor("a button is reworded", ["export as CSV"], { text: "Download CSV" }, [en, "Export CSV", "Download CSV"]),
    refactor("a test id of two tests is renamed", ["low stock is", "sold-out"], { testId: "availability" }, [
      product,
      'testid="stock"',
      'testid="availability"'
    ])
  ),
  ...batch(
    "second refactors",
    refactor("the first row of a chain gets another test id", ["order history"], { testId: "order-row" }, [
      orders,
      '"order">',
      '"order-row">'
    ]),
    refactor("a label that one test uses three times is reworded", ["new name"], { name: "name" }, [
      en,
      '"name": "Name"',
      '"name": "Known as"'
    ]),
    refactor("a container loses its test id", ["sales and low"], { tag: "ul" }, [admin, ' data-testid="restock"', ""]),
    refactor("a search field's label is reworded", ["search narrows", "no match"], { role: "searchbox" }, [
      en,
      '"Search"',
      '"Find coffee"'
    ]),
    refactor("a checked amount loses its test id", ["adds shipping"], { tag: "dd", text: "$0.96" }, [
      totals,
      ' data-testid="tax"',
      ""
    ])
  ),
  ...batch(
    "first bugs",
    bug("the tax row is gone", ["adds shipping"], [totals, /<dt>\{t\("totals.tax"\)\}.*\n.*\n/, "\n"]),
    bug(
      "the export button is gone",
      ["export as CSV"],
      [orders, /<button type="button" onClick=\{\(\) => exportOrders[\s\S]*?<\/button>/, ""]
    ),
    bug(
      "a test id is renamed, and its number is wrong",
      ["low stock is"],
      [product, 'testid="stock"', 'testid="availability"'],
      [product, "count: stock", "count: stock + 1"]
    ),
    bug(
      "the sign-out button is gone",
      ["signs in and out"],
      [account, /<button type="button" className="quiet"[\s\S]*?<\/button>/, ""]
    ),
    bug(
      "an error stands in place of a message",
      ["no match"],
      [en, "Nothing matches your search.", "Something went wrong with your search."]
    )
  ),
  ...batch(
    "second bugs",
    bug(
      "a button is reworded, and does nothing",
      ["removing the last"],
      [en, '"Remove"', '"Delete"'],
      [cart, "cart.remove(line.slug)", "{}"]
    ),
    bug("the discount row is gone", ["ten percent"], [totals, "quote.discountCents > 0", "false"]),
    bug("the save button is gone", ["new name"], [account, '<button type="submit">{t("account.save")}</button>', ""]),
    bug(
      "a test id is renamed, and its page throws",
      ["sales and low"],
      [admin, 'testid="revenue"', 'testid="takings"'],
      [admin, "  if (!sales)", '  if (sales) reportError(new Error("No ledger"))\n  if (!sales)']
    ),
    bug(
      "a product's price is gone, and its neighbours show theirs",
      ["nearest neighbours"],
      [product, '<strong data-testid="price">{formatMoney(product.priceCents)}</strong>', ""]
    )
  )
]
