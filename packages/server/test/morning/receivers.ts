import { randomUUID } from "node:crypto"
import { once } from "node:events"
import { text } from "node:stream/consumers"
import PostalMime from "postal-mime"
import { SMTPServer } from "smtp-server"
import { expect, onTestFinished } from "vitest"
import { announceSuiteRuns } from "../../src/notification/announceSuiteRuns.ts"
import { sendDue } from "../../src/notification/outbox.ts"
import { sendDigests } from "../../src/notification/sendDigests.ts"
import { serve } from "../queue/project.ts"

/** Takes posts on loopback. It gives each of `answers` once, and then says "ok". */
export const httpReceiver = async (...answers) => {
  const posts = []
  const { url } = await serve((request, response) => {
    void text(request).then((body) => {
      posts.push({ path: request.url, headers: request.headers, body, json: JSON.parse(body) })
      const [status, words = "", headers = {}] = answers.shift() ?? [200, "ok"]
      response.writeHead(status, headers).end(words)
    })
  })
  return { url, posts }
}

/** Takes mail on loopback, with no TLS. It refuses the first messages with `codes`. */
export const mailReceiver = async (...codes) => {
  const [mails, logins] = [[], []]
  const smtp = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    disabledCommands: ["STARTTLS"],
    closeTimeout: 1,
    onAuth(auth, _, done) {
      logins.push(auth)
      done(null, { user: auth.username })
    },
    async onData(stream, _, done) {
      const raw = await text(stream)
      const responseCode = codes.shift()
      if (responseCode) return done(Object.assign(new Error("Not now"), { responseCode }))
      mails.push({ raw, ...(await PostalMime.parse(raw)) })
      done()
    }
  })
  smtp.on("error", () => {})
  await once(smtp.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => smtp.close())
  const { port } = smtp.server.address()
  const addresses = { from: "vera@example.com", to: ["team@example.com"] }
  return { mails, logins, destination: { kind: "email", host: "127.0.0.1", port, security: "none", ...addresses } }
}

/** A channel with one rule. `log` does the server's chores, and gives the channel's messages once none is under way. */
export const subscribe = async (server, api, destination, rule) => {
  const channel = await api.notifications.createChannel({ name: randomUUID(), destination })
  const channelId = channel.id
  const { id: ruleId } = await api.notifications.createRule({ channelId, ...rule })
  const open = `select (select count(*) from ended_suite_runs) + (select count(*) from notification_rules where next_at <= now())
    + (select count(*) from notifications where channel_id = $1 and (next_at <= now() or tries > jsonb_array_length(attempts))) as count`
  const log = async () => {
    const chores = async () => {
      for (const chore of [announceSuiteRuns, sendDigests, sendDue]) await server.run(chore)
      return (await server.query(open, channelId))[0].count
    }
    await expect.poll(chores, { timeout: 30_000, interval: 10 }).toBe(0)
    return (await api.notifications.log({ channelId })).items
  }
  return {
    ...channel,
    channelId,
    log,
    /** As if the next retry were due. */
    async later() {
      await server.query(
        `update notifications set next_at = now() where channel_id = $1 and status = 'pending' and tries = jsonb_array_length(attempts)`,
        channelId
      )
      return log()
    },
    /** As if the digest were due. */
    async morning() {
      await server.query("update notification_rules set next_at = now() where id = $1", ruleId)
      return log()
    }
  }
}
