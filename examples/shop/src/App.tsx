import { Suspense, useState } from "react"
import { Redirect, Route, Switch } from "wouter"
import type { User } from "../shared/types"
import { Header } from "./components/Header"
import { setLanguage, t } from "./i18n"
import { routes } from "./routes"
import { SessionContext } from "./session"

export function App({ initialUser }: { initialUser: User | null }) {
  const [user, storeUser] = useState(initialUser)

  function setUser(next: User | null) {
    setLanguage(next?.language ?? "en")
    storeUser(next)
  }

  return (
    <SessionContext value={{ user, setUser }}>
      <Header />
      <main>
        <Suspense>
          <Switch>
            {routes.map(({ path, page: Page, needsUser }) => (
              <Route key={path} path={path}>
                {needsUser && !user ? <Redirect to="/login" replace /> : <Page />}
              </Route>
            ))}
            <Route>{t("errors.notFound")}</Route>
          </Switch>
        </Suspense>
      </main>
    </SessionContext>
  )
}
