import { describe, expect, it } from "vitest"
import { changedRoutes } from "../../src/routes/changedRoutes.ts"
import { matchesRoute } from "../../src/routes/matchesRoute.ts"
import { outlineRoutes } from "../../src/routes/outlineRoutes.ts"
import { routesOf } from "../../src/routes/routesOf.ts"

type Files = Record<string, string>
const project = (files: Files) => ({
  outlines: new Map(Object.entries(files).map(([path, text]) => [path, outlineRoutes(path, text)]))
})
const edit = (files: Files, from: string, to = "9") => {
  const [path = "", text = ""] = Object.entries(files).find(([, text]) => text.includes(from)) ?? []
  const routes = changedRoutes(
    path,
    outlineRoutes(path, text),
    outlineRoutes(path, text.replace(from, to)),
    project(files)
  )
  return routes && [...new Set(routes.map(({ method, pattern }) => `${method} ${pattern}`))].sort()
}

describe("Express", () => {
  const files = {
    "api/app.js": `const express = require("express"); const app = express()
      app.use((req, res, next) => next(100))
      app.use(\`\${base}/items\`, auth, require("./routes/items"))`,
    "api/routes/items.js": `const router = require("express").Router()
      const { show } = require("../controller"); const controller = require("../controller.js")
      const guard = (req, res, next) => next(101)
      router.get("/all", guard, async (req, res) => res.json(102))
      router.route("/:id").get(show).put(asyncHandler(controller.save))
      router.post("/shared", controller.shared); router.get(somePath, () => 106)
      module.exports = router`,
    "api/controller.js": `function show() { return 103 }
      const shared = () => 105
      module.exports = { show, shared, save: () => shared(104) }`
  }
  it.each([
    ["102", ["GET /items/all"]],
    ["103", ["GET /items/:id"]],
    ["104", ["PUT /items/:id"]]
  ])("maps handler %s to its route", (mark, routes) => expect(edit(files, mark)).toEqual(routes))
  it.each(["100", "101", "105", "106"])("is blind to middleware, shared code and unknown paths: %s", (mark) =>
    expect(edit(files, mark)).toBeUndefined()
  )
  it("gives the old and new route string", () =>
    expect(edit(files, "/all", "/each")).toEqual(["GET /items/all", "GET /items/each"]))
  it("is blind to a route string that may stop the server", () => expect(edit(files, "/all", "/(")).toBeUndefined())
  it("ignores comments and formatting", () =>
    expect(edit(files, '"/all", guard', "\r\n'/all', /* c */ (guard)")).toEqual([]))
  it("is blind when a router is also mounted in an unknown way, or in none", () => {
    expect(edit({ ...files, "api/more.js": 'mount(require("./routes/items"))' }, "102")).toBeUndefined()
    expect(edit({ ...files, "api/app.js": "" }, "102")).toBeUndefined()
  })
  it("follows ES modules and aliases", () => {
    const modules = {
      "src/app.ts":
        'import express from "express"; import a from "@/a"; const app = express(); app.use(["/x", "/y"], a)',
      "src/a/index.ts":
        'import { Router } from "express"; import * as c from "./c.js"; const r: Router = Router(); r.all("/z", c.f); export default r',
      "src/a/c.ts": "export const f = (): number => 100"
    }
    expect(edit(modules, "100")).toEqual(["* /x/z", "* /y/z"])
    expect(edit({ ...modules, "src/b.ts": 'export * from "./a/c"' }, "100")).toBeUndefined()
  })
  it("lists a file's routes", () =>
    expect(routesOf("api/controller.js", project(files)).map(({ handler }) => handler)).toEqual([
      "show",
      "shared",
      "exports.save"
    ]))
})

describe("FastAPI and Flask", () => {
  const files = {
    "srv/app/main.py": `from fastapi import FastAPI
from .routers import items
from app.pages import bp as pages
app = FastAPI()
app.include_router(items.router, prefix=settings.API)
app.register_blueprint(pages, url_prefix="/new")
@app.middleware("http")
async def timing(request, call_next):
    return 100
def create_app():
    @app.get("/health")
    def health():
        return 104
`,
    "srv/app/routers/items.py": `router = APIRouter(prefix="/items")
@router.get("/{id}", tags=["a"])
async def show(id: int):
    if id:
        log('a')
    return 101
@router.post("/")
def create():
    return 102
@router.put("/")
def update():
    return create()
`,
    "srv/app/pages.py": `bp = Blueprint("p", __name__, url_prefix="/old")
@bp.route("/<int:id>", methods=["GET", "POST"])
@login_required
def page(id):
    return 103
`
  }
  it.each([
    ["101", ["GET /items/{id}"]],
    ["103", ["GET /new/<int:id>", "POST /new/<int:id>"]],
    ["104", ["GET /health"]],
    ["100", undefined],
    ["102", undefined]
  ])("maps %s", (mark, routes) => expect(edit(files, mark)).toEqual(routes))
  it("ignores comments and formatting, but not indentation", () => {
    expect(edit(files, "log('a')", 'log(  # why\r\n  "a",\r\n)\r\n\r\n    # more')).toEqual([])
    expect(edit(files, "    return 101", "        return 101")).toEqual(["GET /items/{id}"])
  })
  it("gives the old and new route string, unless its parameters change", () => {
    expect(edit(files, "/{id}", "/a/{id}")).toEqual(["GET /items/a/{id}", "GET /items/{id}"])
    expect(edit(files, "<int:id>", "<int:key>")).toBeUndefined()
  })
  it("is blind when another file imports the handler", () =>
    expect(edit({ ...files, "srv/app/__init__.py": "from .routers.items import show" }, "101")).toBeUndefined())
})

describe("Django", () => {
  const files = {
    "site/urls.py":
      'from django.urls import include, path\nurlpatterns = [path("shop/", include("shop.urls"))]\nhandler404 = "shop.views.lost"',
    "shop/urls.py": `from django.urls import path, re_path
from . import views
from .views import Cart
urlpatterns = [path("<int:pk>/", views.detail, name="detail"), path("cart/", Cart.as_view()), path("lost/", views.lost)]
urlpatterns += [re_path(r"^old/(?P<pk>\\d+)$", views.detail)]`,
    "shop/views.py":
      "def detail(request, pk):\n  return 100\nclass Cart(View):\n  size = 102\n  def post(self):\n    return 101\ndef lost(r):\n  return 103"
  }
  it.each([
    ["100", ["* /shop/<int:pk>/", "* /shop/old/(?P<pk>\\d+)"]],
    ["101", ["* /shop/cart/"]],
    ["102", undefined],
    ["103", undefined]
  ])("maps %s", (mark, routes) => expect(edit(files, mark)).toEqual(routes))
  it("gives the old and new route string", () =>
    expect(edit(files, "cart/", "bag/")).toEqual(["* /shop/bag/", "* /shop/cart/"]))
  it("is blind to a view that is subclassed", () =>
    expect(edit({ ...files, "b.py": "import shop.views\nclass B(shop.views.Cart): pass" }, "101")).toBeUndefined())
})

it.each(["a.py", "a.js"])("throws on a syntax error in %s", (path) =>
  expect(() => outlineRoutes(path, "def (")).toThrow("syntax error")
)

it.each<[string, string, boolean]>([
  ["/items/:id", "/api/Items/7/?x=1", true],
  ["/items/:id", "/items", false],
  ["/items/:id", "/items/7/tags", false],
  ["/items", "/myitems", false],
  ["/items/:id?", "/items", true],
  ["/items{/:id}", "/items/7", true],
  ["/items/{id}/tags", "/items/*/*", true],
  ["/f/<path:p>/raw", "/f/a/b/raw", true],
  ["/f/{p:path}", "/f/a/b", true],
  ["/f/*rest", "/f/a/b", true],
  ["/f/<int:id>", "/g/1", false],
  ["^old/(?P<pk>[^/]+)/x\\.json$", "/old/1/x.json", true],
  ["/old/(?P<pk>\\d+)", "/old/1/2", false],
  ["/a(?:/(\\d+))?/b", "/a/b", true],
  ["/café", "/caf%C3%A9", true]
])("%s against %s is %s", (pattern, path, isMatch) => expect(matchesRoute(pattern, path)).toBe(isMatch))
