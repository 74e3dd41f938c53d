const mention = /(?<=^|[\s("'`<])(?:https?:\/\/|\/(?=[\w#]))[^\s"'`<>)]{0,500}/g
/** What is no page, and what a mere visit may act on. */
const unfit =
  /^\/api\/|\.(?!html?\b|php\b|aspx?\b|jsp\b)\w{1,5}(:\d+)*$|log.?(out|off)|sign.?(out|off)|delete|remove|destroy|cancel|unsubscribe|reset|revoke|confirm|approve/i

/** The app's own pages that a text mentions, without their queries, which may hold a token or an order to act. */
export const pagesNamedIn = (text: string, baseUrl: string | undefined): Array<string> => {
  const origin = URL.parse(baseUrl ?? "")?.origin
  const paths = [...text.matchAll(mention)].flatMap(([found]) => {
    const url = URL.parse(found.replace(/[.,;:!?]+$/, ""), origin)
    return url && url.origin === origin ? url.pathname + url.hash.replace(/[?&].*|[^#/]*=.*/, "") : []
  })
  return [...new Set(paths)].filter((path) => !unfit.test(path) && !path.includes("***"))
}
