import { OrderStatus } from "../shared/constants"
import type { Order, Quote, User } from "../shared/types"
import { db, select } from "./db"
import { HttpError } from "./errors"

type OrderRow = Omit<Order, keyof Quote> & { quote: string }

export function listOrders(user: User): Order[] {
  const rows = select<OrderRow>(
    "select id, address, status, placedAt, quote from orders where userId = ? order by id desc",
    user.id
  )
  return rows.map(({ quote, ...order }) => ({ ...order, ...JSON.parse(quote) }))
}

export function getOrder(user: User, id: number): Order {
  const order = listOrders(user).find((candidate) => candidate.id === id)
  if (!order) throw new HttpError(404, "notFound")
  return order
}

export function placeOrder(user: User, address: string, quote: Quote): Order {
  const values = [user.id, address, OrderStatus.Paid, new Date().toISOString(), JSON.stringify(quote)]
  const result = db.run("insert into orders (userId, address, status, placedAt, quote) values (?, ?, ?, ?, ?)", values)
  return getOrder(user, Number(result.lastInsertRowid))
}

export function cancelOrder(user: User, id: number): Order {
  db.run("update orders set status = ? where id = ? and userId = ?", [OrderStatus.Cancelled, id, user.id])
  return getOrder(user, id)
}
