import { useParams } from "wouter"
import { LOW_STOCK } from "../../shared/constants"
import { formatMoney } from "../../shared/money"
import type { Product as Item } from "../../shared/types"
import { useApi } from "../api"
import { cart } from "../cart"
import { Alert } from "../components/Alert"
import { ProductCard } from "../components/ProductCard"
import { t } from "../i18n"

function stockNote(stock: number): string {
  if (stock === 0) return t("product.soldOut")
  return stock <= LOW_STOCK ? t("product.lowStock", { count: stock }) : ""
}

export function Product() {
  const { slug } = useParams<{ slug: string }>()
  const { data, error } = useApi<{ product: Item; related: Item[] }>(`/api/products/${slug}`)
  if (!data) return <Alert error={error} />
  const { product, related } = data
  return (
    <>
      <h1>{product.name}</h1>
      <p>{product.description}</p>
      <p>
        <strong data-testid="price">{formatMoney(product.priceCents)}</strong>{" "}
        <span data-testid="stock">{stockNote(product.stock)}</span>
      </p>
      <button type="button" disabled={product.stock === 0} onClick={() => cart.add(product.slug)}>
        {t("product.add")}
      </button>
      <h2>{t("product.related")}</h2>
      <div className="grid">
        {related.map((other) => (
          <ProductCard key={other.slug} product={other} />
        ))}
      </div>
    </>
  )
}
