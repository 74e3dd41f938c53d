import { text } from "node:stream/consumers"
import { expect, test } from "./fixtures"

test("an order has an invoice", async ({ page, order }) => {
  await page.goto("/orders")
  await page.getByRole("link", { name: "Invoice" }).click()
  await expect(page.getByRole("heading")).toHaveText(`Invoice ${order.id}`)
  await expect(page.getByRole("listitem")).toHaveText("2 × House Blend: $24.00")
  await expect(page.getByTestId("invoice-total")).toHaveText("Total paid: $30.92")
})

test("orders export as CSV", async ({ page, order }) => {
  await page.goto("/orders")
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Export CSV" }).click()
  ])
  expect(await text(await download.createReadStream())).toBe(
    `"Order","Address","Total"\r\n"${order.id}","1 Bean Street","30.92"`
  )
})
