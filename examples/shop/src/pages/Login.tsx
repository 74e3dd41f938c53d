import { useLocation } from "wouter"
import type { User } from "../../shared/types"
import { api } from "../api"
import { Alert } from "../components/Alert"
import { t } from "../i18n"
import { useSession } from "../session"
import { useSubmit } from "../useSubmit"

export function Login() {
  const { setUser } = useSession()
  const [, navigate] = useLocation()
  const { onSubmit, error } = useSubmit(async (fields) => {
    setUser(await api<User>("POST", "/api/session", fields))
    navigate("/")
  })
  return (
    <>
      <h1>{t("login.title")}</h1>
      <form className="panel" onSubmit={onSubmit}>
        <label>
          {t("login.email")}
          <input name="email" type="email" autoComplete="username" required />
        </label>
        <label>
          {t("login.password")}
          <input name="password" type="password" autoComplete="current-password" required />
        </label>
        <Alert error={error} />
        <button type="submit">{t("login.submit")}</button>
      </form>
    </>
  )
}
