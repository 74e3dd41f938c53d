import { Link } from "wouter"
import { Role } from "../../shared/constants"
import { useCart } from "../cart"
import { t } from "../i18n"
import { useSession } from "../session"

export function Header() {
  const { user } = useSession()
  const count = useCart().items.reduce((sum, item) => sum + item.quantity, 0)
  return (
    <header className="header">
      <Link className="brand" href="/">
        <img src="/logo.svg" alt="" data-testid="logo" />
        Little Roastery
      </Link>
      <nav>
        <Link href="/">{t("nav.catalogue")}</Link>
        {user && <Link href="/orders">{t("nav.orders")}</Link>}
        {user?.role === Role.Admin && <Link href="/admin">{t("nav.admin")}</Link>}
        {user ? <Link href="/account">{t("nav.account")}</Link> : <Link href="/login">{t("nav.signIn")}</Link>}
        <Link href="/cart">
          {t("nav.cart")}{" "}
          <span className="count" data-testid="cart-count">
            {count}
          </span>
        </Link>
      </nav>
    </header>
  )
}
