import { Router } from "express"
import { quoteCart } from "../pricing"
import { getProduct, listProducts, searchProducts } from "../products"
import { relatedProducts } from "../related"

export const catalogueRoutes = Router()

catalogueRoutes.get("/api/products", (request, response) => {
  const { q } = request.query
  response.json(q ? searchProducts(String(q)) : listProducts())
})

catalogueRoutes.get("/api/products/:slug", (request, response) => {
  const product = getProduct(request.params.slug)
  response.json({ product, related: relatedProducts(product) })
})

catalogueRoutes.post("/api/quote", (request, response) => {
  response.json(quoteCart(request.body?.items, request.body?.coupon))
})
