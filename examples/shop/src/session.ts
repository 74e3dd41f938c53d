import { createContext, useContext } from "react"
import type { User } from "../shared/types"

interface Session {
  user: User | null
  setUser: (user: User | null) => void
}

export const SessionContext = createContext<Session>({ user: null, setUser: () => {} })

export function useSession(): Session {
  return useContext(SessionContext)
}
