import { connect } from "node:net"
import * as Effect from "effect/Effect"

type PortState = "open" | "closed" | "silent"

/** Whether anything takes a connection at a URL's host and port. It sends nothing. */
export const probePort = (url: string, timeoutMs: number): Effect.Effect<PortState> =>
  Effect.async<PortState>((resume) => {
    const { hostname, port, protocol } = new URL(url)
    const socket = connect(Number(port || (protocol === "https:" ? 443 : 80)), hostname.replace(/^\[|\]$/g, ""))
    const answer = (state: PortState) => () => {
      socket.destroy()
      resume(Effect.succeed(state))
    }
    socket.on("connect", answer("open")).on("error", answer("closed")).setTimeout(timeoutMs, answer("silent"))
  })
