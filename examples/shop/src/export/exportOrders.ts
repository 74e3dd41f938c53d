import type { Order } from "../../shared/types"

export function exportOrders(orders: Order[]) {
  const worker = new Worker(new URL("./csv.worker.ts", import.meta.url), { type: "module" })
  worker.onmessage = (event: MessageEvent<string>) => {
    const link = document.createElement("a")
    link.href = URL.createObjectURL(new Blob([event.data], { type: "text/csv" }))
    link.download = "orders.csv"
    link.click()
    worker.terminate()
  }
  worker.postMessage(orders)
}
