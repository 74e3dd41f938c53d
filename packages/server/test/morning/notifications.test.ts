import { Webhook } from "standardwebhooks"
import { describe, expect, it, onTestFinished } from "vitest"
import { slackPayload } from "../../src/notification/sendSlack.ts"
import { fireSchedules } from "../../src/schedule/fireSchedules.ts"
import { newProject, refusalOf } from "../queue/project.ts"
import { databases, startTestServer, useServer } from "../testServer.ts"
import { httpReceiver, mailReceiver, subscribe } from "./receivers.ts"

const hostile = "<!channel> <http://evil.test|*click*> & <b>é😀</b>"
const options = { workers: 0, allowPrivate: "127.0.0.1" }

it("keeps a Slack message within Slack's limits, however long its text", () => {
  const section = { lines: ["<😀".repeat(2000)], links: [{ label: "Radar", path: "/radar" }] }
  const message = { title: `x${"😀".repeat(200)}`, sections: Array(40).fill(section) }
  const { blocks } = slackPayload({ message, workspaceUrl: "https://vera.test/w/1" })
  expect(blocks).toHaveLength(50)
  expect(blocks[0].text.text).toMatch(/^x(😀){74}…$/u)
  expect(blocks[1].text.text).toMatch(/^(&lt;😀){499}(&lt;)?…$/u)
})

describe("notifications", () => {
  const server = useServer(databases.at(-1), options)

  const setUp = async (destination, rule = {}) => {
    const project = await newProject(server)
    const { api, projectId, save, execute } = project
    const { id: suiteId } = await api.suites.create({ projectId, name: "Nightly", testIds: [await save(hostile)] })
    const runSuite = async (status, build = {}) => {
      const suiteRun = await api.suites.run({ suiteId, ...build })
      await execute(status, { message: `Saw ${hostile}\r\nBcc: thief@example.com\n.\n` })
      return suiteRun
    }
    const channel = await subscribe(server, api, destination, { event: "suite_failed", ...rule })
    return { ...project, suiteId, runSuite, channel }
  }

  it("sign a failed suite for a webhook, under one id through every retry", async () => {
    const receiver = await httpReceiver([500], [302, "", { location: "/elsewhere" }])
    const { channel, runSuite } = await setUp({ kind: "webhook", url: `${receiver.url}/hook` })
    const { id: suiteRunId, url } = await runSuite("failed")
    await channel.log()
    await channel.later()
    const [{ id, status, attempts }, ...others] = await channel.later()
    expect([status, others]).toEqual(["delivered", []])
    expect(attempts.map((it) => it.outcome)).toEqual(["HTTP 500", "HTTP 302: redirects are not followed", "HTTP 200"])
    expect(receiver.posts.map(({ path, headers }) => [path, headers["webhook-id"]])).toEqual(
      Array(3).fill(["/hook", id])
    )
    const { body, headers } = receiver.posts[2]
    expect(new Webhook(channel.signingSecret).verify(body, headers)).toMatchObject({
      type: "suite.failed",
      data: { suiteRunId, status: "failed", failures: [{ name: hostile }], text: expect.stringContaining(url) }
    })
  })

  it("give up after ten attempts, and send again when a person asks", async () => {
    const receiver = await httpReceiver(...Array(10).fill([503]))
    const { api, channel, runSuite } = await setUp({ kind: "webhook", url: receiver.url })
    await runSuite("error")
    let [sent] = await channel.log()
    while (sent.status === "pending") [sent] = await channel.later()
    expect([sent.status, sent.attempts.length, sent.nextAt]).toEqual(["failed", 10, null])
    await api.notifications.retry({ notificationId: sent.id })
    await expect.poll(async () => (await channel.log())[0].status, { timeout: 30_000 }).toBe("delivered")
  })

  it("sign with both secrets after a rotation, and turn off an endpoint that is gone", async () => {
    const receiver = await httpReceiver([410])
    const { api, channel, runSuite } = await setUp({ kind: "webhook", url: receiver.url })
    const { signingSecret } = await api.notifications.rotateSecret({ channelId: channel.id })
    await runSuite("failed")
    await channel.log()
    const { body, headers } = receiver.posts[0]
    for (const secret of [signingSecret, channel.signingSecret]) new Webhook(secret).verify(body, headers)
    await runSuite("failed")
    expect(await channel.log()).toMatchObject([{ status: "failed" }])
    expect((await api.notifications.channels({})).items).toMatchObject([
      { isEnabled: false, problem: expect.stringContaining("gone") }
    ])
  })

  it("keep a page's text as text in Slack, wait as long as it asks, and drop what it refuses", async () => {
    const receiver = await httpReceiver([429, "rate_limited", { "retry-after": "900" }], [404, "no_service"])
    const { channel, runSuite } = await setUp({ kind: "slack", url: receiver.url })
    await runSuite("failed")
    const [{ nextAt, attempts }] = await channel.log()
    expect(Date.parse(nextAt) - Date.parse(attempts[0].at)).toBeGreaterThan(800_000)
    expect(await channel.later()).toMatchObject([
      { status: "failed", attempts: [{}, { outcome: "HTTP 404: no_service" }] }
    ])
    const { blocks } = receiver.posts[0].json
    expect(blocks[1].text).toMatchObject({ type: "plain_text", text: expect.stringContaining("&lt;!channel&gt;") })
    expect(JSON.stringify(blocks).match(/<[^>]*>/g)).toEqual([expect.stringMatching(/^<http:.*\|Open the run>$/)])
  })

  it("mail plain text, again after a temporary refusal but not after a final one", async () => {
    const receiver = await mailReceiver(550, 451)
    const { channel, runSuite } = await setUp(receiver.destination)
    await runSuite("failed")
    expect(await channel.log()).toMatchObject([{ status: "failed", attempts: [{ outcome: "SMTP 550 Not now" }] }])
    await runSuite("failed")
    await channel.log()
    expect((await channel.later()).map(({ status }) => status)).toEqual(["delivered", "failed"])
    const [mail] = receiver.mails
    expect(mail.subject).toContain('"Nightly" failed on staging')
    expect([mail.html, mail.bcc, mail.text]).toEqual([undefined, undefined, expect.stringContaining(hostile)])
  })

  it("never send a password in clear, or give a secret back", async () => {
    const [mail, slack] = [await mailReceiver(), await httpReceiver([500, "No route /T0/s3cret-path here"])]
    const { api, channel, workspaceId } = await setUp({ kind: "slack", url: `${slack.url}/T0/s3cret-path` })
    const login = { ...mail.destination, user: "vera", password: "s3cret-word" }
    const create = (destination) => api.notifications.createChannel({ name: "Mail", destination })
    expect(await refusalOf(create(login))).toBe("invalid_request")
    const { id: channelId } = await create({ ...login, security: undefined })
    const tests = [await api.notifications.test({ channelId }), await api.notifications.test({ channelId: channel.id })]
    expect(tests).toMatchObject(Array(2).fill({ status: "failed", nextAt: null }))
    expect([mail.logins, mail.mails]).toEqual([[], []])
    const stored = await server.query("select * from notification_channels where workspace_id = $1", workspaceId)
    const shown = [await api.notifications.channels({}), await api.audit.list({}), tests, server.logs]
    expect(JSON.stringify([stored, shown])).not.toContain("s3cret")
  })

  it("say nothing of a pass, a branch, a cancellation or another project", async () => {
    const { api, channel, runSuite, suiteId } = await setUp({ kind: "webhook", url: (await httpReceiver()).url })
    const { id: projectId } = await api.projects.create({ name: "Other" })
    const hook = { kind: "webhook", url: (await httpReceiver()).url }
    const other = await subscribe(server, api, hook, { event: "suite_failed", projectId })
    await runSuite("passed")
    await runSuite("failed", { branch: "draft" })
    await api.suiteRuns.cancel({ suiteRunId: (await api.suites.run({ suiteId })).id })
    expect(await channel.log()).toEqual([])
    await runSuite("failed", { branch: "main" })
    expect([(await channel.log()).length, await other.log()]).toEqual([1, []])
    const scoped = api.notifications.createRule({ channelId: channel.id, event: "digest", projectId })
    await expect(scoped).rejects.toThrow("The digest covers the whole workspace")
  })

  it("tell once that a schedule's agent is gone", async () => {
    const { api, channel, projectId, suiteId, execute } = await setUp({
      kind: "slack",
      url: (await httpReceiver()).url
    })
    const { id: scheduleId } = await api.schedules.create({ projectId, target: { suiteId }, cron: "0 0 29 2 *" })
    const fire = async () => {
      await server.query("update schedules set next_at = now() where id = $1", scheduleId)
      await server.query("update pgboss.job set start_after = now() where id = $1", scheduleId)
      await server.run(fireSchedules)
      await server.query("select 1 from pgboss.job where id = $1 for update", scheduleId)
      return api.schedules.get({ scheduleId })
    }
    await fire()
    await fire()
    expect(await fire()).toMatchObject({ skippedFirings: 2, problem: expect.stringContaining("No agent has taken") })
    expect(await channel.log()).toMatchObject([{ type: "schedule.skipped", status: "delivered" }])
    await execute("passed")
    expect(await fire()).toMatchObject({ skippedFirings: 0, problem: null })
  })

  it.runIf(databases.includes("postgres"))(
    "send once from several processes, and outlive the one that failed",
    async () => {
      const receiver = await httpReceiver([500])
      const { api, channel, runSuite } = await setUp({ kind: "webhook", url: receiver.url })
      const second = await startTestServer("postgres", { ...options, databaseUrl: server.settings.databaseUrl })
      const same = await subscribe(second, api, { kind: "slack", url: (await httpReceiver()).url }, { event: "digest" })
      await runSuite("failed")
      await Promise.all([same.log(), channel.log(), same.log()])
      await second.close()
      expect(await channel.later()).toMatchObject([{ status: "delivered" }])
      expect(receiver.posts).toHaveLength(2)
    }
  )

  it("reach no private address from a server that others share", async () => {
    const shared = await startTestServer(databases.at(-1), { workers: 0, trustedProxies: 1 })
    onTestFinished(() => shared.close())
    const { api } = await shared.workspace()
    const [hook, mail] = [await httpReceiver(), await mailReceiver()]
    for (const destination of [{ kind: "webhook", url: hook.url }, mail.destination]) {
      const { id: channelId } = await api.notifications.createChannel({ name: destination.kind, destination })
      expect((await api.notifications.test({ channelId })).attempts[0].outcome).toContain("VERA_ALLOW_PRIVATE")
    }
    expect([hook.posts, mail.mails]).toEqual([[], []])
  })
})
