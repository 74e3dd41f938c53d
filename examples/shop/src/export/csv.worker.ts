import type { Order } from "../../shared/types"

function csvCell(value: string | number): string {
  return `"${String(value).replaceAll('"', '""')}"`
}

function ordersToCsv(orders: Order[]): string {
  const rows = orders.map((order) => [order.id, order.address, (order.totalCents / 100).toFixed(2)])
  return [["Order", "Address", "Total"], ...rows].map((row) => row.map(csvCell).join(",")).join("\r\n")
}

self.onmessage = (event: MessageEvent<Order[]>) => self.postMessage(ordersToCsv(event.data))
