import ipaddr from "ipaddr.js"

const globalUnicast = ipaddr.IPv6.parseCIDR("2000::/3")
/** A network with no IPv4 of its own gives every IPv4 site an address in this range. */
const translated = ipaddr.IPv6.parseCIDR("64:ff9b::/96")

/** The address that a connection ends at: the IPv4 address inside an IPv6 one, where there is one. */
export const destinationOf = (text: string): ipaddr.IPv4 | ipaddr.IPv6 => {
  const address = ipaddr.process(text)
  return address instanceof ipaddr.IPv6 && address.match(translated)
    ? ipaddr.fromByteArray(address.toByteArray().slice(12))
    : address
}

/** Whether an IP address belongs to the open internet. Text that is no address does not. */
export const isPublicAddress = (text: string): boolean => {
  if (!ipaddr.isValid(text)) return false
  const address = destinationOf(text)
  return address.range() === "unicast" && (address instanceof ipaddr.IPv4 || address.match(globalUnicast))
}
