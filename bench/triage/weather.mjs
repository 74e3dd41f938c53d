/** Middleware that stands for a bad network or gateway. Each rule has the start of a path, and what it `does` there. */
export const weather = (rules) => (request, response, next) => {
  const rule = rules.find(({ path }) => request.url.startsWith(path))
  if (!rule || rule.isSpent) return next()
  rule.isSpent = rule.does.endsWith("once")
  if (rule.does === "reset") request.socket.destroy()
  else if (rule.does === "late once") setTimeout(next, 120_000).unref()
  else response.status(Number.parseInt(rule.does, 10)).end()
}
