import { Router } from "express"
import { requireText } from "../errors"
import { renderInvoice } from "../invoice"
import { cancelOrder, getOrder, listOrders, placeOrder } from "../orders"
import { quoteCart } from "../pricing"
import { requireUser } from "../sessions"

export const orderRoutes = Router()

orderRoutes.get("/api/orders", (request, response) => {
  response.json(listOrders(requireUser(request)))
})

orderRoutes.post("/api/orders", (request, response) => {
  const { items, coupon, address } = request.body ?? {}
  response.status(201).json(placeOrder(requireUser(request), requireText(address), quoteCart(items, coupon)))
})

orderRoutes.get("/api/orders/:id/invoice", async (request, response) => {
  const user = requireUser(request)
  response.send(await renderInvoice(getOrder(user, Number(request.params.id)), user))
})

orderRoutes.post("/api/orders/:id/cancel", (request, response) => {
  response.json(cancelOrder(requireUser(request), Number(request.params.id)))
})
