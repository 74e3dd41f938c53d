import { type ComponentType, lazy } from "react"
import { Cart } from "./pages/Cart"
import { Catalogue } from "./pages/Catalogue"
import { Login } from "./pages/Login"
import { Product } from "./pages/Product"

interface PageRoute {
  path: string
  page: ComponentType
  needsUser?: boolean
}

export const routes: PageRoute[] = [
  { path: "/", page: Catalogue },
  { path: "/login", page: Login },
  { path: "/products/:slug", page: Product },
  { path: "/cart", page: Cart },
  { path: "/checkout", page: lazy(() => import("./pages/Checkout")), needsUser: true },
  { path: "/orders", page: lazy(() => import("./pages/Orders")), needsUser: true },
  { path: "/account", page: lazy(() => import("./pages/Account")), needsUser: true },
  { path: "/admin", page: lazy(() => import("./pages/Admin")), needsUser: true }
]
