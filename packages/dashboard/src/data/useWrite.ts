import { useMutation } from "@tanstack/react-query"
import type { InputOf, OutputOf, Route } from "@vera/sdk/api"
import { call, useConnection } from "./call.ts"
import { queries } from "./queries.ts"

/**
 * `write(route, input)` calls a route, and then reads again whatever is on screen. It rejects with an `ApiError`,
 * which `Form`, `Button` and `Menu` show.
 */
export const useWrite = () => {
  const connection = useConnection()
  const { mutateAsync } = useMutation({
    mutationFn: ([route, input]: [Route, unknown]) => call(connection, route, input),
    // What is off screen is dropped, so that no page opens on what the write has outdated.
    onSettled: () => {
      queries.removeQueries({ type: "inactive" })
      return queries.invalidateQueries()
    },
    // An input may hold a password or a secret.
    gcTime: 0
  })
  return <R extends Route>(route: R, input: InputOf<R>): Promise<OutputOf<R>> => mutateAsync([route, input])
}

export type Write = ReturnType<typeof useWrite>
