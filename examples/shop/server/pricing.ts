import { FREE_SHIPPING_FROM_CENTS, MAX_QUANTITY, SHIPPING_CENTS, TAX_RATE } from "../shared/constants"
import type { CartItem, Line, Quote } from "../shared/types"
import { applyCoupon, findCoupon } from "./coupons"
import { HttpError, requireText } from "./errors"
import { getProduct } from "./products"

function priceLine({ slug, quantity }: CartItem): Line {
  if (!Number.isInteger(quantity) || quantity < 1 || quantity > MAX_QUANTITY) throw new HttpError(400, "invalid")
  const { name, priceCents, stock } = getProduct(requireText(slug))
  if (quantity > stock) throw new HttpError(409, "outOfStock")
  return { slug, quantity, name, totalCents: priceCents * quantity }
}

function shippingFor(subtotalCents: number): number {
  return subtotalCents >= FREE_SHIPPING_FROM_CENTS ? 0 : SHIPPING_CENTS
}

function taxOn(cents: number): number {
  return Math.round(cents * TAX_RATE)
}

export function quoteCart(items: CartItem[], code?: string): Quote {
  if (!Array.isArray(items) || items.length === 0) throw new HttpError(400, "invalid")
  const lines = items.map(priceLine)
  const subtotalCents = lines.reduce((sum, line) => sum + line.totalCents, 0)
  const coupon = code ? findCoupon(requireText(code)) : undefined
  const discountCents = coupon ? applyCoupon(coupon, subtotalCents) : 0
  const shippingCents = coupon?.freeShipping ? 0 : shippingFor(subtotalCents)
  const taxCents = taxOn(subtotalCents - discountCents)
  const totalCents = subtotalCents - discountCents + shippingCents + taxCents
  return { lines, subtotalCents, discountCents, shippingCents, taxCents, totalCents }
}
