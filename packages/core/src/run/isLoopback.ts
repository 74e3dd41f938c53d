/** Whether a URL, or a bare host, names this machine. */
export const isLoopback = (address: string): boolean =>
  /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(
    URL.parse(address.includes("://") ? address : `http://${address}`)?.hostname ?? ""
  )
