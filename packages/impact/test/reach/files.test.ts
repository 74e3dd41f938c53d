import { expect, it } from "vitest"
import { recorded } from "../recorded.ts"

it("a style rule selects the tests whose pages it could match", async () => {
  const repo = await recorded(
    {
      "src/main.ts": 'import "./app.css"\nimport card from "./card.module.css"\nexport const Card = () => card.box\n',
      "src/app.css":
        ":root { --gap: 1px }\n.cart .total { color: red }\n.menu { color: blue }\n.never { color: green }\n",
      "src/card.module.css": ".box { color: red }\n"
    },
    {
      cart: { styles: [".cart", ".total", ".menu"] },
      menu: { styles: [".menu", ".total", "table"], browser: ["src/main.ts#Card"] },
      api: { hasPage: false }
    },
    { shared: { browser: ["src/main.ts"] } }
  )
  expect(await repo.after(["src/app.css", "color: red", "display: none"])).toBe("mapped: cart")
  expect(await repo.after(["src/app.css", ".never", "table"])).toBe("mapped: menu")
  expect(await repo.after(["src/app.css", "green", "black"])).toBe("unreached: none")
  expect(await repo.after(["src/app.css", "1px", "2px"])).toBe("mapped: cart menu")
  expect(await repo.after(["src/app.css", ".menu {", "/* Top */ .menu\n{"])).toBe("inert: none")
  expect(await repo.after(["src/card.module.css", "red", "blue"])).toBe("mapped: menu")
  expect(await repo.after(["src/app.css", "blue }", "blue"])).toBe("global: all")
})

it("a translation selects the tests that showed or asked for it in its language", async () => {
  const repo = await recorded(
    {
      "locales/en.yml": "cart:\n  title: Cart\n  alert: Careful\nerrors:\n  gone: Gone\nloose: Loose\n",
      "locales/de.yml": "cart:\n  title: Korb\n",
      "src/cart.ts":
        'export const title = () => t("cart.title")\nexport const warn = () => alert(t("cart.alert"))\nexport const explain = (code) => t(`errors.$' +
        "{code}`)\n"
    },
    {
      english: { browser: ["src/cart.ts#title"], locales: ["en"], messages: ["cart.title"] },
      german: { browser: ["src/cart.ts#title", "src/cart.ts#warn"], locales: ["de"], messages: ["cart.title"] },
      error: { browser: ["src/cart.ts#explain"], locales: ["en"] }
    }
  )
  expect(await repo.after(["locales/de.yml", "Korb", "Wagen"])).toBe("mapped: german")
  expect(await repo.after(["locales/de.yml", "Korb", "Korb\n  alert: Achtung"])).toBe("mapped: german")
  expect(await repo.after(["locales/de.yml", "Korb", "Korb\nerrors:\n  gone: Weg"])).toBe("unreached: none")
  expect(await repo.after(["locales/en.yml", "Careful", "Mind"])).toBe("mapped: german")
  expect(await repo.after(["locales/en.yml", "Gone", "Lost"])).toBe("mapped: error")
  expect(await repo.after(["locales/en.yml", "Loose", "Free"])).toBe("mapped: all")
  expect(await repo.after(["locales/en.yml", "title: Cart", 'title: "Cart" # the heading'])).toBe("inert: none")
})

it("data selects by key where code imports it, and by file where it is fetched or read", async () => {
  const repo = await recorded(
    {
      "src/prices.json": { tea: { small: 1, large: 2 }, coffee: 3, spare: 4 },
      "src/shop.ts":
        'import prices from "./prices.json"\nexport const tea = () => prices.tea.small\nexport const coffee = () => prices.coffee\nexport const list = () => Object.keys(prices.tea)\n',
      "public/stock.json": { tea: 1 },
      "server/seed.yaml": "a: 1\n",
      "config/other.json": { a: 1 }
    },
    {
      tea: { browser: ["src/shop.ts#tea"], requests: ["/stock.json#GET"] },
      coffee: { browser: ["src/shop.ts#coffee"], reads: ["server/seed.yaml"] },
      list: { browser: ["src/shop.ts#list"] }
    }
  )
  expect(await repo.after(["src/prices.json", '"small": 1', '"small": 9'])).toBe("mapped: list tea")
  expect(await repo.after(["src/prices.json", '"coffee": 3', '"coffee": 9'])).toBe("mapped: coffee")
  expect(await repo.after(["src/prices.json", '"spare": 4', '"spare": 9'])).toBe("unreached: none")
  expect(await repo.after({ "src/prices.json": { tea: { large: 2, small: 1 }, coffee: 3, spare: 4 } })).toBe(
    "mapped: list tea"
  )
  expect(await repo.after(["public/stock.json", "1", "0"])).toBe("mapped: tea")
  expect(await repo.after(["server/seed.yaml", "1", "2"])).toBe("mapped: coffee")
  expect(await repo.after(["config/other.json", "1", "2"])).toBe("blind: all")
})

it("pages, templates, assets and documents select the tests that got them", async () => {
  const repo = await recorded(
    {
      "index.html": "<title>Shop</title>",
      "about.html": "<h1>About</h1>",
      "views/invoice.ejs": "Total",
      "public/img/logo one.svg": "<svg/>",
      "public/unused.png": "1",
      "src/icon.svg": "<svg/>",
      "src/icons.ts":
        'import icon from "./icon.svg"\nimport help from "../docs/help.md?raw"\nexport const Icon = () => icon\nexport const Help = () => help\n',
      "docs/help.md": "Help",
      "e2e/fixtures/upload.png": "1"
    },
    {
      about: { requests: ["/about#GET", "/img/logo%20one.svg#GET"], browser: ["src/icons.ts#Help"] },
      invoice: { reads: ["views/invoice.ejs"], browser: ["src/icons.ts#Icon"] },
      api: { hasPage: false }
    }
  )
  expect(await repo.after(["index.html", "Shop", "Store"])).toBe("mapped: about invoice")
  expect(await repo.after(["about.html", "About", "Us"])).toBe("mapped: about")
  expect(await repo.after(["views/invoice.ejs", "Total", "Sum"])).toBe("mapped: invoice")
  expect(await repo.after(["public/img/logo one.svg", "/>", " />"])).toBe("mapped: about")
  expect(await repo.after(["src/icon.svg", "/>", " />"])).toBe("mapped: invoice")
  expect(await repo.after(["docs/help.md", "Help", "Aid"])).toBe("mapped: about")
  expect(await repo.after(["public/unused.png", "1", "2"])).toBe("unreached: none")
  expect(await repo.after(["e2e/fixtures/upload.png", "1", "2"])).toBe("blind: all")
})

it("a package selects the tests that loaded it", async () => {
  const names = ["chart.js", "eslint", "vite", "cli-tool"]
  const dependencies = Object.fromEntries(names.map((name) => [name, "^1.0.0"]))
  const lock = (bumped) => ({
    lockfileVersion: 3,
    packages: {
      "": { dependencies },
      ...Object.fromEntries(
        [...names, "colour"].map((name) => [
          `node_modules/${name}`,
          { version: name === bumped ? "1.1.0" : "1.0.0", dependencies: name === "chart.js" ? { colour: "1" } : {} }
        ])
      )
    }
  })
  const manifest = {
    version: "1.0.0",
    description: "Shop",
    scripts: { build: "vite build", lint: "eslint" },
    dependencies
  }
  const repo = await recorded(
    {
      "package.json": manifest,
      "package-lock.json": lock(),
      "src/chart.ts": 'import { draw } from "chart.js"\nexport const Chart = () => draw()\n',
      "src/about.ts": 'import manifest from "../package.json"\nexport const About = () => manifest.version\n'
    },
    {
      chart: { browser: ["src/chart.ts#Chart"], packages: ["chart.js", "colour"] },
      about: { browser: ["src/about.ts#About"] },
      other: {}
    }
  )
  expect(await repo.after({ "package-lock.json": lock("chart.js") })).toBe("mapped: chart")
  expect(await repo.after({ "package-lock.json": lock("colour") })).toBe("mapped: chart")
  expect(await repo.after({ "package-lock.json": lock("eslint") })).toBe("inert: none")
  expect(await repo.after({ "package-lock.json": lock("vite") })).toBe("global: all")
  expect(await repo.after({ "package-lock.json": lock("cli-tool") })).toBe("blind: all")
  expect(await repo.after(["package.json", '"version": "1.0.0"', '"version": "2.0.0"'])).toBe("mapped: about")
  expect(await repo.after(["package.json", '"Shop"', '"Store"'])).toBe("inert: none")
  expect(await repo.after(["package.json", '"lint": "eslint"', '"lint": "eslint ."'])).toBe("inert: none")
  expect(await repo.after(["package.json", "vite build", "vite build --mode test"])).toBe("global: all")
})
