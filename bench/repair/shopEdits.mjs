// Edits of the shop, model-labelled. `tests` are step tests that the edit breaks. A refactor's proposal is right if it
// repairs all of them, and each element that it chose fits one of `right`.
import { heldBack } from "../triage/plant.mjs"

const en = "src/locales/en.json"
const cart = "src/pages/Cart.tsx"
const totals = "src/components/Totals.tsx"
const product = "src/pages/Product.tsx"
const header = "src/components/Header.tsx"
const account = "src/pages/Account.tsx"

const refactor = (name, tests, right, ...edits) => ({ kind: "refactor", name, tests, right: [right].flat(), edits })
const bug = (name, tests, ...edits) => ({ kind: "bug", name, tests, edits })

const edits = [
  refactor("a test id is renamed", ["coupon"], { testId: "grand-total" }, [
    totals,
    'testid="total"',
    'testid="grand-total"'
  ]),
  refactor("a test id is dropped", ["tax"], { tag: "dd", text: "$0.96" }, [totals, ' data-testid="tax"', ""]),
  refactor("the items of a list get another test id", ["search", "catalogue"], { testId: "tile" }, [
    "src/components/ProductCard.tsx",
    '"product-card"',
    '"tile"'
  ]),
  refactor("rows get another test id", ["remove"], { text: "Remove" }, [cart, '"cart-line"', '"basket-row"']),
  refactor("the first row gets another test id", ["pay"], { testId: "order-row" }, [
    "src/pages/Orders.tsx",
    '"order">',
    '"order-row">'
  ]),
  refactor("a button in a shared group is reworded", ["tax", "shipping"], { text: "Add to basket" }, [
    en,
    "Add to cart",
    "Add to basket"
  ]),
  refactor("a label is reworded", ["coupon"], { name: "coupon" }, [en, '"Coupon"', '"Promo code"']),
  refactor("a button in every row is reworded", ["remove"], { text: "Delete" }, [en, '"Remove"', '"Delete"']),
  refactor("a label in every row is reworded", ["quantity"], { text: "Amount of Stoneware Mug" }, [
    en,
    "Quantity of",
    "Amount of"
  ]),
  refactor("a link with a badge is reworded", ["tax"], { href: "/cart" }, [en, '"cart": "Cart"', '"cart": "Basket"']),
  refactor(
    "a link becomes a button",
    ["pay"],
    { text: "Check out" },
    [
      cart,
      '<Link className="button" href="/checkout">',
      '<button type="button" onClick={() => history.pushState(null, "", "/checkout")}>'
    ],
    [cart, "</Link>", "</button>"]
  ),
  refactor(
    "a button gets a wrapper",
    ["badge"],
    { text: "Add to cart" },
    [product, '<button type="button"', '<div className="actions"><button type="button"'],
    [product, "</button>", "</button></div>"]
  ),
  refactor(
    "a form's class and a field's name change",
    ["bad-coupon"],
    [{ name: "code" }, { text: "Apply" }],
    [cart, '"inline"', '"inline-form"'],
    ["src/styles.css", /\.inline\b/g, ".inline-form"],
    [cart, 'name="coupon"', 'name="code"'],
    [cart, "async ({ coupon })", "async ({ code: coupon })"]
  ),
  refactor(
    "a message's class is renamed",
    ["bad-coupon"],
    { role: "alert" },
    ["src/components/Alert.tsx", 'className="alert"', 'className="notice"'],
    ["src/styles.css", ".alert", ".notice"]
  ),
  refactor(
    "a page is reworded in three places",
    ["pay"],
    [{ href: "/checkout" }, { name: "address" }, { text: "Place order" }],
    [en, "Check out", "Go to checkout"],
    [en, "Delivery address", "Ship to"],
    [en, '"Pay"', '"Place order"']
  ),
  refactor("a price changes its tag and test id", ["product"], { testId: "unit-price" }, [
    product,
    '<strong data-testid="price">{formatMoney(product.priceCents)}</strong>',
    '<span data-testid="unit-price">{formatMoney(product.priceCents)}</span>'
  ]),
  refactor("a search field becomes a text field", ["search"], { tag: "input" }, [
    "src/pages/Catalogue.tsx",
    'type="search"',
    'type="text"'
  ]),
  refactor("a form's button moves into a footer", ["sign-in"], { tag: "button" }, [
    "src/pages/Login.tsx",
    '<button type="submit">{t("login.submit")}</button>',
    '<footer><p>Glad to see you.</p><button type="submit">{t("login.submit")}</button></footer>'
  ]),
  refactor("a new link makes a name ambiguous", ["tax"], { href: "/cart" }, [
    header,
    "</nav>",
    '<a href="/help">Cart help</a></nav>'
  ]),
  refactor(
    "the badge is renamed under a new banner",
    ["badge", "quantity"],
    { testId: "badge" },
    [header, '"cart-count"', '"badge"'],
    ["src/App.tsx", "<Header />", "<p>Free shipping over $50</p><Header />"]
  ),

  bug(
    "the total is gone, and the subtotal takes its value",
    ["coupon"],
    [totals, /<dt className="total">[\s\S]*<\/dd>/, ""],
    [totals, "quote.subtotalCents", "quote.totalCents"]
  ),
  bug("the shipping row is gone", ["shipping"], [totals, /<dt>\{t\("totals.shipping"\)\}<\/dt>\s*<dd.*<\/dd>/, ""]),
  bug(
    "the tax is wrong under a new test id",
    ["tax"],
    [totals, '"tax">{formatMoney(quote.taxCents)', '"vat">{formatMoney(quote.taxCents * 2)']
  ),
  bug("the tax is wrong", ["tax"], [totals, "quote.taxCents", "quote.taxCents + 1"]),
  bug("the save button is gone", ["save"], [account, '<button type="submit">{t("account.save")}</button>', ""]),
  bug("the sign-out button is gone", ["account"], [account, /<button type="button"[\s\S]*?<\/button>/, ""]),
  bug("saving says that it failed", ["save"], [en, '"Saved."', '"Could not save."']),
  bug(
    "the apply button is gone",
    ["coupon", "bad-coupon"],
    [cart, '<button type="submit">{t("cart.apply")}</button>', ""]
  ),
  bug(
    "one row has lost its button",
    ["remove"],
    [
      cart,
      '<button type="button" className="quiet"',
      '<button hidden={line.slug === "stoneware-mug"} style={line.slug === "stoneware-mug" ? { display: "none" } : {}} type="button" className="quiet"'
    ]
  ),
  bug("one row is not shown", ["quantity", "remove"], [cart, "quote.lines.map", "quote.lines.slice(0, 1).map"]),
  bug(
    "a product is missing from the catalogue",
    ["product"],
    ["src/pages/Catalogue.tsx", "products?.map", "products?.slice(1).map"]
  ),
  bug("the cart throws", ["tax"], [totals, "quote.taxCents", "quote.tax.cents"]),
  bug("the product's API fails", ["badge"], [product, "/api/products/$", "/api/product/$"]),
  bug("the account page wants a new sign-in", ["save"], ["src/App.tsx", "needsUser && !user", "needsUser"]),
  bug(
    "a reworded button does nothing",
    ["tax"],
    [en, "Add to cart", "Add to basket"],
    [product, "cart.add(product.slug)", "undefined"]
  ),
  bug("the discount is never shown", ["discount"], [totals, "discountCents > 0", "discountCents < 0"]),
  bug(
    "the discount is always shown, under a new test id",
    ["discount"],
    [totals, "discountCents > 0", "discountCents >= 0"],
    [totals, '"discount">', '"saving">']
  ),
  bug(
    "the heading shows a raw key",
    ["catalogue"],
    ["src/pages/Catalogue.tsx", '{t("catalogue.title")}', "catalogue.title"]
  ),
  bug("a button shows a raw key", ["coupon"], [cart, '{t("cart.apply")}', "cart.btn_submit"]),
  bug("a field has lost its label", ["pay"], ["src/pages/Checkout.tsx", '{t("checkout.address")}', ""]),
  bug(
    "a button has become a div",
    ["tax"],
    [product, '<button type="button" disabled={product.stock === 0}', '<div className="button"'],
    [product, "</button>", "</div>"]
  ),
  bug(
    "the pay button is drawn twice",
    ["pay"],
    ["src/pages/Checkout.tsx", "</form>", '<button type="submit">{t("checkout.pay")}</button></form>']
  ),

  ...heldBack(
    refactor("the totals become a table with no test ids", ["tax"], { tag: "td", text: "$0.96" }, [
      totals,
      /<dl[\s\S]*<\/dl>/,
      `<table className="totals"><tbody>{(["subtotal", "shipping", "tax", "total"] as const).map((it) => (
          <tr key={it}><th>{t(\`totals.\${it}\`)}</th><td>{formatMoney(quote[\`\${it}Cents\`])}</td></tr>
        ))}</tbody></table>`
    ]),
    refactor(
      "a test id is renamed and moves to an inner element",
      ["tax"],
      [{ testId: "tax-amount" }, { tag: "dd", text: "$0.96" }],
      [
        totals,
        ' data-testid="tax">{formatMoney(quote.taxCents)}',
        '><span data-testid="tax-amount">{formatMoney(quote.taxCents)}</span>'
      ]
    ),
    refactor(
      "a button in every row becomes an icon",
      ["remove"],
      { tag: "button" },
      [cart, 'className="quiet"', 'className="quiet" aria-label={"Delete " + line.name}'],
      [cart, '{t("cart.remove")}', '<svg width="16" height="16" aria-hidden><path d="M2 2l12 12M14 2L2 14" /></svg>']
    ),
    refactor("a label becomes a placeholder", ["coupon"], { name: "coupon" }, [
      cart,
      /<label>[\s\S]*?<\/label>/,
      '<input name="coupon" placeholder={t("cart.coupon")} />'
    ]),
    refactor("a button becomes an input", ["bad-coupon"], { tag: "input", role: "button" }, [
      cart,
      '<button type="submit">{t("cart.apply")}</button>',
      '<input type="submit" value={t("cart.apply")} />'
    ]),
    refactor("a second button joins a form", ["sign-in"], { text: "Sign in" }, [
      "src/pages/Login.tsx",
      "<Alert",
      '<button type="button">Show password</button><Alert'
    ]),

    bug(
      "tax and shipping swap their amounts, and lose their test ids",
      ["tax"],
      [totals, ' data-testid="shipping">{formatMoney(quote.shippingCents)', ">{formatMoney(quote.taxCents)"],
      [totals, ' data-testid="tax">{formatMoney(quote.taxCents)', ">{formatMoney(quote.shippingCents)"]
    ),
    bug("the tax cannot be seen, under a new test id", ["tax"], [totals, '"tax">', '"vat" style={{ opacity: 0 }}>']),
    bug(
      "the save button is gone, and the sign-out button saves",
      ["save"],
      [account, '<button type="submit">{t("account.save")}</button>', ""],
      [account, 'type="button" className="quiet" onClick={signOut}', 'type="submit" className="quiet"']
    ),
    bug(
      "a product's button is gone, and each related product has one",
      ["badge"],
      [product, /<button[\s\S]*?<\/button>/, ""],
      [
        product,
        "<ProductCard key={other.slug} product={other} />",
        `<div key={other.slug}><ProductCard product={other} />
          <button type="button" onClick={() => cart.add(other.slug)}>{t("product.add")}</button></div>`
      ]
    ),
    bug(
      "a reworded link skips the cart",
      ["tax"],
      [en, '"cart": "Cart"', '"cart": "Basket"'],
      [header, 'href="/cart"', 'href="/checkout"']
    ),
    bug(
      "an error is no longer announced, and a hint holds its words",
      ["bad-coupon"],
      [cart, "</form>\n      <Alert error={error} />", '</form><small className="hint">{t("errors.badCoupon")}</small>']
    )
  )
]

/** Edits that meet in no step of their tests are planted together. The others are planted alone. */
const batches = [
  /^a test id is (renamed|dropped)$|another test id|gets a wrapper|message's class|price changes|into a footer/,
  /^a label (is|in every row is) reworded|button in every row is reworded|link becomes|search field/,
  /form's class|three places|new banner/,
  /total is gone|^the save button is gone$|lost its button|missing from the catalogue|lost its label/,
  /shipping row|^the sign-out button|raw key|drawn twice/,
  /wrong under a new|saving says|apply button|row is not shown/,
  /^the tax is wrong$|never shown|new sign-in/,
  /become a table|becomes an (icon|input)|second button/,
  /inner element|becomes a placeholder/,
  /swap their amounts|sign-out button saves|no longer announced/
]

export const shopEdits = edits.map((edit) => ({ ...edit, batch: batches.find((it) => it.test(edit.name)) }))
