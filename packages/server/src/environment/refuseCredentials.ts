import { refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"

const hasCredentials = (text = "") => {
  const url = URL.parse(text)
  return Boolean(url?.username || url?.password)
}

/** Every member can read an environment's and a run's URLs. A token is often given as the user's name. */
export const refuseCredentials = (...urls: ReadonlyArray<string | undefined>) =>
  urls.some(hasCredentials)
    ? refuse("invalid_request", "Every member can read a URL, so it must hold no user name or password. Use a secret.")
    : Effect.void
