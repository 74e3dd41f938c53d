import { Link } from "wouter"
import { formatMoney } from "../../shared/money"
import type { Product } from "../../shared/types"
import { t } from "../i18n"
import styles from "./ProductCard.module.css"

export function ProductCard({ product }: { product: Product }) {
  return (
    <article
      className={product.stock > 0 ? styles.card : `${styles.card} ${styles.soldOut}`}
      data-testid="product-card"
    >
      <span className={styles.category}>{t(`category.${product.category}`)}</span>
      <Link className={styles.name} href={`/products/${product.slug}`}>
        {product.name}
      </Link>
      <span>{product.description}</span>
      <strong>{formatMoney(product.priceCents)}</strong>
    </article>
  )
}
