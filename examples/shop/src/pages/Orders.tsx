import dayjs from "dayjs"
import { useState } from "react"
import { OrderStatus } from "../../shared/constants"
import { formatMoney } from "../../shared/money"
import type { Order } from "../../shared/types"
import { api, useApi } from "../api"
import { Alert } from "../components/Alert"
import { exportOrders } from "../export/exportOrders"
import { t } from "../i18n"

function OrderRow({ placed }: { placed: Order }) {
  const [order, setOrder] = useState(placed)
  const cancel = async () => setOrder(await api<Order>("POST", `/api/orders/${order.id}/cancel`))
  return (
    <tr data-testid="order">
      <td data-testid="order-date">{dayjs(order.placedAt).format("YYYY-MM-DD")}</td>
      <td>{order.lines.map((line) => `${line.quantity} × ${line.name}`).join(", ")}</td>
      <td data-testid="order-total">{formatMoney(order.totalCents)}</td>
      <td>{order.status === OrderStatus.Paid ? t("orders.paid") : t("orders.cancelled")}</td>
      <td>
        <a href={`/api/orders/${order.id}/invoice`}>{t("orders.invoice")}</a>
        {order.status === OrderStatus.Paid && (
          <button type="button" className="quiet" onClick={cancel}>
            {t("orders.cancel")}
          </button>
        )}
      </td>
    </tr>
  )
}

export default function Orders() {
  const { data: orders, error } = useApi<Order[]>("/api/orders")
  if (!orders) return <Alert error={error} />
  return (
    <>
      <h1>{t("orders.title")}</h1>
      {orders.length === 0 ? (
        <p>{t("orders.empty")}</p>
      ) : (
        <>
          <table>
            <tbody>
              {orders.map((order) => (
                <OrderRow key={order.id} placed={order} />
              ))}
            </tbody>
          </table>
          <button type="button" onClick={() => exportOrders(orders)}>
            {t("orders.export")}
          </button>
        </>
      )}
    </>
  )
}
