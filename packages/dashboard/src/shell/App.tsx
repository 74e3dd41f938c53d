import { QueryClientProvider } from "@tanstack/react-query"
import { lazy } from "react"
import { Route, Switch } from "wouter"
import { SignedIn } from "../account/SignedIn.tsx"
import { queries } from "../data/queries.ts"
import { Toasts } from "../ui/toast.tsx"
import { Boundary } from "./Boundary.tsx"
import { Navigation } from "./Navigation.tsx"
import { Pages } from "./Pages.tsx"

const Setup = lazy(() => import("../account/Setup.tsx"))
const Invitation = lazy(() => import("../account/Invitation.tsx"))
const PasswordReset = lazy(() => import("../account/PasswordReset.tsx"))

export const App = () => (
  <QueryClientProvider client={queries}>
    <Navigation>
      <Boundary isWholePage>
        <Switch>
          <Route path="/setup" component={Setup} />
          <Route path="/invitation" component={Invitation} />
          <Route path="/password-reset" component={PasswordReset} />
          <Route>
            <SignedIn>
              <Pages />
            </SignedIn>
          </Route>
        </Switch>
      </Boundary>
    </Navigation>
    <Toasts />
  </QueryClientProvider>
)
