export enum Role {
  Member = "member",
  Admin = "admin"
}

export enum Category {
  Coffee = "coffee",
  Gear = "gear"
}

export enum OrderStatus {
  Paid = "paid",
  Cancelled = "cancelled"
}

export const TAX_RATE = 0.08
export const SHIPPING_CENTS = 500
export const FREE_SHIPPING_FROM_CENTS = 5000
export const MAX_QUANTITY = 10
export const LOW_STOCK = 5
