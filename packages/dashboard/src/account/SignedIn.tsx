import { useSuspenseQuery } from "@tanstack/react-query"
import { type Account, api } from "@vera/sdk/api"
import { createContext, lazy, type ReactNode, use } from "react"
import { call } from "../data/call.ts"
import { accountKey, isSignedOut } from "../data/queries.ts"

const SignIn = lazy(() => import("./SignIn.tsx"))
const CurrentAccount = createContext<Account | undefined>(undefined)
const connection = { url: location.origin }

/** Null for a visitor who is not signed in. */
export const useVisitor = () =>
  useSuspenseQuery({
    queryKey: accountKey,
    queryFn: () => call(connection, api.account.get, {}).catch((it) => (isSignedOut(it) ? null : Promise.reject(it)))
  }).data

export const useAccount = () => {
  const account = use(CurrentAccount)
  if (!account) throw new Error("This page needs somebody to be signed in.")
  return account
}

/** A new document keeps nothing of the session in memory. */
export const signOut = async () => {
  await call(connection, api.account.signOut, {})
  sessionStorage.clear()
  location.assign("/")
}

/** The sign-in form stands at the address that was asked for, so there is no redirect to get wrong. */
export const SignedIn = ({ children }: { children: ReactNode }) => {
  const account = useVisitor()
  return account ? <CurrentAccount value={account}>{children}</CurrentAccount> : <SignIn />
}
