import { useQueryErrorResetBoundary } from "@tanstack/react-query"
import { ApiError } from "@vera/sdk/api"
import { SearchX, TriangleAlert } from "lucide-react"
import type { ReactNode } from "react"
import { ErrorBoundary } from "react-error-boundary"
import { messageOf } from "../data/call.ts"
import { Button, LinkButton } from "../ui/Button.tsx"
import { Empty } from "../ui/Empty.tsx"
import { useAddress } from "./Navigation.tsx"

export const NotFound = ({ children }: { children?: ReactNode }) => (
  <Empty icon={SearchX} title="Nothing is here" isPage action={<LinkButton href="/">Go to the start</LinkButton>}>
    {children ?? "The link may be mistyped, or what it led to was deleted."}
  </Empty>
)

// A reload also mends the commonest cause: an upgraded server, which lacks the files of the page that is open.
const Fault = ({ error }: { error: unknown }) =>
  error instanceof ApiError && error.code === "not_found" ? (
    <NotFound>{error.message}</NotFound>
  ) : (
    <Empty
      icon={TriangleAlert}
      title="This page cannot be shown"
      isPage
      action={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      {messageOf(error)}
    </Empty>
  )

export const Boundary = ({ children, isWholePage }: { children: ReactNode; isWholePage?: boolean }) => {
  const Frame = isWholePage ? "main" : "div"
  return (
    <ErrorBoundary
      resetKeys={[useAddress().href]}
      onReset={useQueryErrorResetBoundary().reset}
      fallbackRender={({ error }) => (
        <Frame>
          <Fault error={error} />
        </Frame>
      )}
    >
      {children}
    </ErrorBoundary>
  )
}
