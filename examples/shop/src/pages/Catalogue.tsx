import { useState } from "react"
import type { Product } from "../../shared/types"
import { useApi } from "../api"
import { Alert } from "../components/Alert"
import { ProductCard } from "../components/ProductCard"
import { t } from "../i18n"

export function Catalogue() {
  const [query, setQuery] = useState("")
  const { data: products, error } = useApi<Product[]>(`/api/products?q=${encodeURIComponent(query)}`)
  return (
    <>
      <h1>{t("catalogue.title")}</h1>
      <label>
        {t("catalogue.search")}
        <input type="search" value={query} onChange={(event) => setQuery(event.target.value)} />
      </label>
      <Alert error={error} />
      <div className="grid">
        {products?.map((product) => (
          <ProductCard key={product.slug} product={product} />
        ))}
      </div>
      {products?.length === 0 && <p>{t("catalogue.empty")}</p>}
    </>
  )
}
