import type { Product } from "../shared/types"
import { listProducts } from "./products"

const RELATED_COUNT = 2
const cache = new Map<string, Product[]>()

function rankRelated(product: Product): Product[] {
  const distance = (other: Product) => Math.abs(other.priceCents - product.priceCents)
  return listProducts()
    .filter((other) => other.category === product.category && other.slug !== product.slug)
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, RELATED_COUNT)
}

/** The products nearest in price within the category. The catalogue is fixed, so each ranking is computed once. */
export function relatedProducts(product: Product): Product[] {
  const related = cache.get(product.slug) ?? rankRelated(product)
  cache.set(product.slug, related)
  return related
}
