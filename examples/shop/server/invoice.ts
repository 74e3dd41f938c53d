import { readFile } from "node:fs/promises"
import Mustache from "mustache"
import { formatMoney } from "../shared/money"
import type { Order, User } from "../shared/types"

export async function renderInvoice(order: Order, user: User): Promise<string> {
  const template = await readFile(new URL("./templates/invoice.html", import.meta.url), "utf8")
  return Mustache.render(template, {
    id: order.id,
    name: user.name,
    address: order.address,
    lines: order.lines.map((line) => ({ ...line, total: formatMoney(line.totalCents) })),
    total: formatMoney(order.totalCents)
  })
}
