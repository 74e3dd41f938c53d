import { type SyntheticEvent, useState } from "react"

/** Hands a form's fields to `action`, and keeps its failure for an `Alert`. */
export function useSubmit(action: (fields: Record<string, FormDataEntryValue>) => Promise<void>) {
  const [error, setError] = useState<unknown>()
  const [isBusy, setBusy] = useState(false)

  function onSubmit(event: SyntheticEvent<HTMLFormElement>) {
    event.preventDefault()
    setError(undefined)
    setBusy(true)
    action(Object.fromEntries(new FormData(event.currentTarget)))
      .catch(setError)
      .finally(() => setBusy(false))
  }

  return { onSubmit, error, isBusy }
}
