import { ApiError } from "../api"
import { t } from "../i18n"

export function Alert({ error }: { error: unknown }) {
  if (!error) return null
  return (
    <p className="alert" role="alert">
      {error instanceof ApiError ? t(`errors.${error.message}`) : t("errors.unknown")}
    </p>
  )
}
