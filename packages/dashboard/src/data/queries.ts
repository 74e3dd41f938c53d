import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query"
import { ApiError } from "@vera/sdk/api"
import { toastFailure } from "../ui/toast.tsx"

export const isSignedOut = (error: unknown) => error instanceof ApiError && error.code === "unauthenticated"

export const accountKey = ["account"]

/** A session that has ended brings up the sign-in form, at the same address. */
const onError = (error: unknown) => {
  if (isSignedOut(error)) void queries.invalidateQueries({ queryKey: accountKey })
}

export const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error, query) {
      onError(error)
      // What was read before stays on screen, and must not pass for current.
      if (query.state.data !== undefined && error instanceof ApiError && error.status >= 500)
        toastFailure(`This page may be out of date. ${error.message}`)
    }
  }),
  mutationCache: new MutationCache({ onError }),
  defaultOptions: {
    // The server may be on this machine, so being offline says nothing.
    mutations: { networkMode: "always" },
    queries: {
      networkMode: "always",
      staleTime: 1000,
      retry: (failures, error) => failures < 2 && error instanceof ApiError && error.status > 500
    }
  }
})
