import type { Secrets } from "@vera/catalog/inside"

const assetName =
  /\.([cm]?js|css|map|json|wasm|html?|svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|[jt]sx?|vue|svelte)$/i

/** Long and not made of words, as ids, keys and signed tokens are; or an address. */
const mayBeToken = (segment: string) =>
  /@.+\.|%40/.test(segment.replace(/@[\d.]+/g, "")) ||
  /^\d{6,}$/.test(segment) ||
  (segment.length >= 8 &&
    segment.split(/[-_.]/).some((part) => {
      const switches = part.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0
      const humps = part.match(/[a-z][A-Z]/g)?.length ?? 0
      return (
        part.length >= 24 || /\d{8}/.test(part) || switches >= 3 || (part.length >= 12 && switches + humps * 0.5 >= 2)
      )
    })) ||
  /^[\da-f]{8}-[\da-f-]{27}$/i.test(segment)

/** Replaces each segment of a URL's path that may be a token with `*`. The hashed name of an asset stays. */
export const maskPath = (path: string, secrets: Secrets): string =>
  secrets
    .mask(path)
    .split("/")
    .map((segment) => {
      const name = segment.replace(/;.*/, "")
      return name.includes("***") || (!assetName.test(name) && mayBeToken(name)) ? "*" : name
    })
    .join("/")

/** As `maskPath`, for a URL without a query. Any other text only has its secrets masked. */
export const maskUrl = (url: string, secrets: Secrets): string =>
  secrets.mask(url.replace(/(?<=^\w+:\/\/[^/]*)\/.*/, (path) => maskPath(path, secrets)))
