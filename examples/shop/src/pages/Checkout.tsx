import { useLocation } from "wouter"
import { api } from "../api"
import { cart, useCart, useQuote } from "../cart"
import { Alert } from "../components/Alert"
import { Totals } from "../components/Totals"
import { t } from "../i18n"
import { useSubmit } from "../useSubmit"

export default function Checkout() {
  const { items, coupon } = useCart()
  const { quote } = useQuote()
  const [, navigate] = useLocation()
  const { onSubmit, error, isBusy } = useSubmit(async ({ address }) => {
    await api("POST", "/api/orders", { items, coupon, address })
    navigate("/orders")
    cart.clear()
  })
  if (items.length === 0) return <p>{t("cart.empty")}</p>
  return (
    <>
      <h1>{t("checkout.title")}</h1>
      <form className="panel" onSubmit={onSubmit}>
        <label>
          {t("checkout.address")}
          <input name="address" autoComplete="street-address" />
        </label>
        {quote && <Totals quote={quote} />}
        <Alert error={error} />
        <button type="submit" disabled={isBusy}>
          {t("checkout.pay")}
        </button>
      </form>
    </>
  )
}
