import { type AppReport, isLoopback } from "@vera/core"

/** An app on another machine may be any commit's, unless it shows which. What runs here is taken to be the checkout. */
export const isOfUnknownCode = (app: AppReport | undefined): boolean =>
  app?.build === "unverified" && app.urls.length > 0 && !app.urls.some(isLoopback)
