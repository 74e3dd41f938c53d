import { formatMoney } from "../../shared/money"
import type { Quote } from "../../shared/types"
import { t } from "../i18n"

export function Totals({ quote }: { quote: Quote }) {
  return (
    <dl className="totals">
      <dt>{t("totals.subtotal")}</dt>
      <dd data-testid="subtotal">{formatMoney(quote.subtotalCents)}</dd>
      {quote.discountCents > 0 && (
        <>
          <dt>{t("totals.discount")}</dt>
          <dd data-testid="discount">−{formatMoney(quote.discountCents)}</dd>
        </>
      )}
      <dt>{t("totals.shipping")}</dt>
      <dd data-testid="shipping">{formatMoney(quote.shippingCents)}</dd>
      <dt>{t("totals.tax")}</dt>
      <dd data-testid="tax">{formatMoney(quote.taxCents)}</dd>
      <dt className="total">{t("totals.total")}</dt>
      <dd className="total" data-testid="total">
        {formatMoney(quote.totalCents)}
      </dd>
    </dl>
  )
}
