import type { LookupAddress } from "node:dns"
import { lookup } from "node:dns/promises"
import type { LookupFunction } from "node:net"
import { VeraError } from "@vera/core"
import type { Allowance } from "./Allowance.ts"
import { isPublicAddress } from "./isPublicAddress.ts"

export type Resolve = (host: string) => Promise<ReadonlyArray<LookupAddress>>

const resolveBySystem: Resolve = (host) => lookup(host, { all: true })

/** Options for `net.connect` or `http.request` that reach nothing but addresses that were checked. */
export interface CheckedTarget {
  readonly host: string
  readonly port: number
  readonly lookup: LookupFunction
}

/**
 * Resolves a URL's host once and keeps the addresses that are public or allowed, so a name that answers differently
 * the next time gains nothing. It rejects with `address_refused` when none is left.
 */
export const checkedLookup =
  (allows: Allowance, resolve: Resolve = resolveBySystem) =>
  async (url: URL): Promise<CheckedTarget> => {
    const host = url.hostname.replace(/^\[|\]$/g, "")
    const port = Number(url.port || (url.protocol === "https:" ? 443 : 80))
    const addresses = (await resolve(host)).filter(
      ({ address }) => isPublicAddress(address) || allows({ host, address, port })
    )
    const [first] = addresses
    if (!first) {
      throw new VeraError({
        code: "address_refused",
        message:
          `This server does not connect to ${url.host}, which is a private address. ` +
          'Set the environment\'s run target to "agent", or ask the operator to add the host to VERA_ALLOW_PRIVATE.'
      })
    }
    return {
      host,
      port,
      lookup: (_, { all }, done) => (all ? done(null, addresses) : done(null, first.address, first.family))
    }
  }
