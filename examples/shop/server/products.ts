import type { Product } from "../shared/types"
import { select } from "./db"
import { HttpError } from "./errors"

export function listProducts(): Product[] {
  return select<Product>("select * from products order by rowid")
}

export function searchProducts(query: string): Product[] {
  return select<Product>(
    "select * from products where instr(lower(name || ' ' || description), ?) order by rowid",
    query.toLowerCase()
  )
}

export function getProduct(slug: string): Product {
  const [product] = select<Product>("select * from products where slug = ?", slug)
  if (!product) throw new HttpError(404, "notFound")
  return product
}
