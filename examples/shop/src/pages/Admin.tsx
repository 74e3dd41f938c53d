import { LOW_STOCK } from "../../shared/constants"
import { formatMoney } from "../../shared/money"
import type { Product, Sales } from "../../shared/types"
import { useApi } from "../api"
import { Alert } from "../components/Alert"
import { t } from "../i18n"

function RestockList() {
  const { data: products = [] } = useApi<Product[]>("/api/products")
  return (
    <ul data-testid="restock">
      {products
        .filter((product) => product.stock <= LOW_STOCK)
        .map((product) => (
          <li key={product.slug}>{product.name}</li>
        ))}
    </ul>
  )
}

export default function Admin() {
  const { data: sales, error } = useApi<Sales>("/api/admin/sales")
  if (!sales) return <Alert error={error} />
  return (
    <>
      <h1>{t("admin.title")}</h1>
      <dl className="panel totals">
        <dt>{t("admin.orders")}</dt>
        <dd>{sales.orders}</dd>
        <dt>{t("admin.revenue")}</dt>
        <dd data-testid="revenue">{formatMoney(sales.revenueCents)}</dd>
      </dl>
      <h2>{t("admin.restock")}</h2>
      <RestockList />
    </>
  )
}
