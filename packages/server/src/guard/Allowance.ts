import * as Schema from "effect/Schema"
import ipaddr from "ipaddr.js"
import { destinationOf } from "./isPublicAddress.ts"

export interface Destination {
  /** As a URL has it, without the brackets of an IPv6 address. */
  readonly host: string
  /** One of the addresses that `host` resolved to. */
  readonly address: string
  readonly port: number
}

/** Says whether the operator lets tests reach a private destination. */
export type Allowance = (destination: Destination) => boolean

const hostAndPort = /^(?:\[(?<bracketed>[^\]]+)\]|(?<plain>[^:]+))(?::(?<port>\d{1,5}))?$/
const hostName = /^(\*\.)?[a-z\d_-]+(\.[a-z\d_-]+)*$/

const inRange = (range: string): Allowance => {
  const [base, bits] = ipaddr.parseCIDR(range)
  return ({ address }) => {
    const destination = destinationOf(address)
    return destination.kind() === base.kind() && destination.match(base, bits)
  }
}

const isHost = (name: string): Allowance | undefined => {
  if (ipaddr.isValid(name)) return ({ address }) => String(destinationOf(address)) === String(destinationOf(name))
  if (!hostName.test(name)) return undefined
  return ({ host }) => (name.startsWith("*.") ? host.endsWith(name.slice(1)) : host === name)
}

const readEntry = (entry: string): Allowance | undefined => {
  if (entry === "all") return () => true
  if (ipaddr.isValidCIDR(entry)) return inRange(entry)
  if (ipaddr.IPv6.isValid(entry)) return isHost(entry)
  const { bracketed, plain, port } = hostAndPort.exec(entry)?.groups ?? {}
  const matches = isHost(bracketed ?? plain ?? "")
  return matches && ((destination) => matches(destination) && (!port || Number(port) === destination.port))
}

const Entry = Schema.Lowercase.pipe(
  Schema.compose(Schema.Trim),
  Schema.filter(
    (entry) =>
      readEntry(entry) !== undefined ||
      `holds "${entry}", which is not a host name, an address, a range such as 10.1.0.0/16, or "all"`
  )
)

/**
 * Entries between commas: `all`, a range such as `10.1.0.0/16`, or an address or host name (`*.test.internal` too)
 * with or without a port.
 */
export const AllowedHosts = Schema.compose(Schema.split(","), Schema.Array(Entry))

export const allowanceOf = (entries: ReadonlyArray<string>): Allowance => {
  const allowances = entries.flatMap((entry) => readEntry(entry) ?? [])
  return (destination) => allowances.some((allows) => allows(destination))
}
