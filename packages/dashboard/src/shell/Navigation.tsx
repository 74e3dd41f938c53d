import { createContext, type ReactNode, use, useDeferredValue, useMemo } from "react"
import { type BaseLocationHook, Router } from "wouter"
import { navigate, useLocationProperty } from "wouter/use-browser-location"

const Shown = createContext(new URL(location.href))

/** The address of the page on screen. It trails the browser's until the next page has its code and data. */
export const useAddress = () => use(Shown)

const usePath: BaseLocationHook = () => [useAddress().pathname, navigate]
const useQuery = () => useAddress().search

/** A page stays until the next is ready, so nothing flashes in between. */
export const Navigation = ({ children }: { children: ReactNode }) => {
  const wanted = useLocationProperty(() => location.href)
  const shown = useDeferredValue(wanted)
  return (
    <Shown value={useMemo(() => new URL(shown), [shown])}>
      {shown !== wanted && <div className="loading-bar" />}
      <Router hook={usePath} searchHook={useQuery}>
        {children}
      </Router>
    </Shown>
  )
}

/** Changes fields of the query without adding to the history. An empty one is removed. */
export const setParams = (changes: Record<string, string | undefined>) => {
  const url = new URL(location.href)
  for (const [name, value] of Object.entries(changes))
    if (value) url.searchParams.set(name, value)
    else url.searchParams.delete(name)
  navigate(url, { replace: true })
}

/** State that lives in the URL's query. With `allowed`, any other value reads as none. */
export const useParam = <const Value extends string = string>(name: string, allowed?: ReadonlyArray<Value>) => {
  const text = useAddress().searchParams.get(name) || undefined
  const value = allowed ? allowed.find((it) => it === text) : (text as Value | undefined)
  return [value, (next: string | undefined) => setParams({ [name]: next })] as const
}

/** An address that the server gave out, without its public host, so that it works under any other that reaches it. */
export const localAddress = (url: string) => url.replace(/^https?:\/\/[^/]+/, "")

export const openPage = ({ url }: { readonly url: string }) => navigate(localAddress(url))

/** The address of the page on screen, with one field of its query set. */
export const useAddressWith = () => {
  const { pathname, search } = useAddress()
  return (name: string, value: string) => {
    const query = new URLSearchParams(search)
    query.set(name, value)
    return `${pathname}?${query}`
  }
}
