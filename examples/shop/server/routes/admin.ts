import { Router } from "express"
import { OrderStatus, Role } from "../../shared/constants"
import type { Sales } from "../../shared/types"
import { select } from "../db"
import { HttpError } from "../errors"
import { requireUser } from "../sessions"

export const adminRoutes = Router()

adminRoutes.get("/api/admin/sales", (request, response) => {
  if (requireUser(request).role !== Role.Admin) throw new HttpError(403, "adminOnly")
  const [sales] = select<Sales>(
    "select count(*) as orders, total(quote ->> 'totalCents') as revenueCents from orders where status = ?",
    OrderStatus.Paid
  )
  response.json(sales)
})
