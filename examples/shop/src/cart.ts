import { useEffect, useState, useSyncExternalStore } from "react"
import { MAX_QUANTITY } from "../shared/constants"
import type { CartItem, Quote } from "../shared/types"
import { api } from "./api"

interface CartState {
  items: CartItem[]
  coupon?: string
}

class CartStore {
  readonly storageKey = "cart"
  private readonly listeners = new Set<() => void>()
  private state: CartState = JSON.parse(localStorage.getItem(this.storageKey) ?? '{"items":[]}')

  snapshot = () => this.state

  subscribe = (listener: () => void) => {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  add(slug: string) {
    const item = this.state.items.find((candidate) => candidate.slug === slug)
    if (item) this.setQuantity(slug, item.quantity + 1)
    else this.update({ items: [...this.state.items, { slug, quantity: 1 }] })
  }

  setQuantity(slug: string, wanted: number) {
    const quantity = Math.min(Math.max(wanted, 1), MAX_QUANTITY)
    this.update({ items: this.state.items.map((item) => (item.slug === slug ? { slug, quantity } : item)) })
  }

  remove(slug: string) {
    this.update({ items: this.state.items.filter((item) => item.slug !== slug) })
  }

  setCoupon(coupon: string) {
    this.update({ coupon })
  }

  clear() {
    this.update({ items: [], coupon: undefined })
  }

  private update(change: Partial<CartState>) {
    this.state = { ...this.state, ...change }
    localStorage.setItem(this.storageKey, JSON.stringify(this.state))
    for (const listener of this.listeners) listener()
  }
}

export const cart = new CartStore()

export function useCart(): CartState {
  return useSyncExternalStore(cart.subscribe, cart.snapshot)
}

/** The server's prices for the cart. The last good quote stays beside an error, so the shopper can mend the cart. */
export function useQuote() {
  const state = useCart()
  const [result, setResult] = useState<{ quote?: Quote; error?: unknown }>({})
  useEffect(() => {
    if (state.items.length === 0) return
    let isCurrent = true
    api<Quote>("POST", "/api/quote", state).then(
      (quote) => isCurrent && setResult({ quote }),
      (error) => isCurrent && setResult((last) => ({ ...last, error }))
    )
    return () => {
      isCurrent = false
    }
  }, [state])
  return result
}
