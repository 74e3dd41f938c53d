import { HttpError } from "./errors"

export interface Coupon {
  percentOff?: number
  centsOff?: number
  freeShipping?: boolean
}

export const coupons: Record<string, Coupon> = {
  WELCOME10: { percentOff: 10 },
  FIVEOFF: { centsOff: 500 },
  FREESHIP: { freeShipping: true }
}

export function findCoupon(code: string): Coupon {
  const coupon = coupons[code.trim().toUpperCase()]
  if (!coupon) throw new HttpError(422, "badCoupon")
  return coupon
}

export function applyCoupon(coupon: Coupon, subtotalCents: number): number {
  const discount = Math.round((subtotalCents * (coupon.percentOff ?? 0)) / 100) + (coupon.centsOff ?? 0)
  return Math.min(discount, subtotalCents)
}
