import type { ReactNode } from "react"
import { Notice } from "./Notice.tsx"

/** Draws what `usePeek` reads, once it is here. */
export const Loaded = <Value,>(props: {
  query: { readonly data: Value | undefined; readonly error: Error | null }
  children: (value: Value) => ReactNode
}) => {
  const { data, error } = props.query
  return (
    <>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {data !== undefined ? props.children(data) : !error && <div className="skeleton" aria-busy />}
    </>
  )
}
