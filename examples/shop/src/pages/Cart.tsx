import { Link } from "wouter"
import { MAX_QUANTITY } from "../../shared/constants"
import { formatMoney } from "../../shared/money"
import type { Line } from "../../shared/types"
import { api } from "../api"
import { cart, useCart, useQuote } from "../cart"
import { Alert } from "../components/Alert"
import { Totals } from "../components/Totals"
import { t } from "../i18n"
import { useSubmit } from "../useSubmit"

function CartLine({ line }: { line: Line }) {
  return (
    <tr data-testid="cart-line">
      <td>{line.name}</td>
      <td>
        <input
          type="number"
          min={1}
          max={MAX_QUANTITY}
          aria-label={t("cart.quantity", { name: line.name })}
          defaultValue={line.quantity}
          onChange={(event) => cart.setQuantity(line.slug, Number(event.target.value))}
        />
      </td>
      <td>{formatMoney(line.totalCents)}</td>
      <td>
        <button type="button" className="quiet" onClick={() => cart.remove(line.slug)}>
          {t("cart.remove")}
        </button>
      </td>
    </tr>
  )
}

function CouponForm() {
  const { items } = useCart()
  const { onSubmit, error } = useSubmit(async ({ coupon }) => {
    await api("POST", "/api/quote", { items, coupon })
    cart.setCoupon(String(coupon))
  })
  return (
    <>
      <form className="inline" onSubmit={onSubmit}>
        <label>
          {t("cart.coupon")}
          <input name="coupon" />
        </label>
        <button type="submit">{t("cart.apply")}</button>
      </form>
      <Alert error={error} />
    </>
  )
}

export function Cart() {
  const { items } = useCart()
  const { quote, error } = useQuote()
  return (
    <>
      <h1>{t("cart.title")}</h1>
      {items.length === 0 ? <p>{t("cart.empty")}</p> : <Alert error={error} />}
      {items.length > 0 && quote && (
        <>
          <table>
            <tbody>
              {quote.lines.map((line) => (
                <CartLine key={line.slug} line={line} />
              ))}
            </tbody>
          </table>
          <div className="panel">
            <CouponForm />
            <Totals quote={quote} />
            <Link className="button" href="/checkout">
              {t("cart.checkout")}
            </Link>
          </div>
        </>
      )}
    </>
  )
}
