import { useEffect, useState } from "react"

export class ApiError extends Error {}

export async function api<T>(method: string, path: string, body?: unknown): Promise<T> {
  const response = await fetch(path, {
    method,
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body)
  })
  const result = await response.json()
  if (!response.ok) throw new ApiError(result.code)
  return result
}

/** Loads `path`, and again whenever it changes. */
export function useApi<T>(path: string) {
  const [state, setState] = useState<{ data?: T; error?: unknown }>({})
  useEffect(() => {
    let isCurrent = true
    api<T>("GET", path).then(
      (data) => isCurrent && setState({ data }),
      (error) => isCurrent && setState({ error })
    )
    return () => {
      isCurrent = false
    }
  }, [path])
  return state
}
