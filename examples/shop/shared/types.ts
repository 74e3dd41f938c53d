import type { Category, OrderStatus, Role } from "./constants"

export type Language = "en" | "de"

export interface User {
  id: number
  name: string
  email: string
  role: Role
  language: Language
}

export interface Product {
  slug: string
  name: string
  description: string
  category: Category
  priceCents: number
  stock: number
}

export interface CartItem {
  slug: string
  quantity: number
}

export interface Line extends CartItem {
  name: string
  totalCents: number
}

export interface Quote {
  lines: Line[]
  subtotalCents: number
  discountCents: number
  shippingCents: number
  taxCents: number
  totalCents: number
}

export interface Order extends Quote {
  id: number
  address: string
  status: OrderStatus
  placedAt: string
}

export interface Sales {
  orders: number
  revenueCents: number
}
