import { useState } from "react"
import type { User } from "../../shared/types"
import { api } from "../api"
import { Alert } from "../components/Alert"
import { languageNames, t } from "../i18n"
import { useSession } from "../session"
import { useSubmit } from "../useSubmit"

export default function Account() {
  const { user, setUser } = useSession()
  const [isSaved, setSaved] = useState(false)
  const { onSubmit, error } = useSubmit(async (fields) => {
    setUser(await api<User>("PUT", "/api/me", fields))
    setSaved(true)
  })
  const signOut = async () => setUser(await api<null>("DELETE", "/api/session"))
  return (
    <>
      <h1>{t("account.title")}</h1>
      <form className="panel" onSubmit={onSubmit}>
        <label>
          {t("account.name")}
          <input name="name" defaultValue={user?.name} required />
        </label>
        <label>
          {t("account.language")}
          <select name="language" defaultValue={user?.language}>
            {Object.entries(languageNames).map(([code, name]) => (
              <option key={code} value={code}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <Alert error={error} />
        {isSaved && <output>{t("account.saved")}</output>}
        <button type="submit">{t("account.save")}</button>
        <button type="button" className="quiet" onClick={signOut}>
          {t("account.signOut")}
        </button>
      </form>
    </>
  )
}
