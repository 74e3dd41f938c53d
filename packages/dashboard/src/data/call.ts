import { runToPromise } from "@vera/core"
import { type Connection, callRoute, type InputOf, type OutputOf, type Route } from "@vera/sdk/api"
import { use } from "react"
import { CurrentWorkspace } from "../shell/place.ts"

/** For `call`, and for `urlOf` where a route is a link or a picture's source. */
export const useConnection = (): Connection => ({ url: location.origin, workspaceId: use(CurrentWorkspace)?.id })

/** It rejects with an `ApiError`. */
export const call = <R extends Route>(
  connection: Connection,
  route: R,
  input: InputOf<R>,
  signal?: AbortSignal
): Promise<OutputOf<R>> => runToPromise(callRoute(connection, route, input), signal)

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error))
