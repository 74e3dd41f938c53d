// Does every accepted run end with exactly one result while workers, agents, the API and Postgres die at random?
import { once } from "node:events"
import { createServer } from "node:http"
import { setTimeout as sleep } from "node:timers/promises"
import { fileURLToPath } from "node:url"
import { parseArgs } from "node:util"
import { startPostgres } from "../scripts/startPostgres.mjs"
import { shuffle } from "./lib/shuffle.mjs"
import { nodeProcess, scratchFolder, serverBin, spawnServer } from "./queue/lab.mjs"

const number = (value) => ({ type: "string", default: `${value}` })
const { values } = parseArgs({ options: { runs: number(1000), seconds: number(120), seed: number(1) } })
const [total, seconds, seed] = [values.runs, values.seconds, values.seed].map(Number)
const leaseSeconds = 4

// The app counts how often each run reached it, which no part of Vera can dress up.
const visits = new Map()
const app = createServer((request, response) => {
  visits.set(request.url, (visits.get(request.url) ?? 0) + 1)
  setTimeout(() => response.end("done"), 600)
})
await once(app.listen(0, "127.0.0.1"), "listening")
const baseUrl = `http://127.0.0.1:${app.address().port}`

const postgres = await startPostgres({ fsync: "on" })
try {
  const databaseUrl = await postgres.createDatabase()
  const query = async (text) => (await postgres.query(text, databaseUrl)).rows
  const shared = {
    VERA_LEASE_SECONDS: `${leaseSeconds}`,
    VERA_ALLOW_PRIVATE: new URL(baseUrl).host,
    TMPDIR: scratchFolder()
  }
  const server = await spawnServer(databaseUrl, { ...shared, VERA_MODE: "api" })
  const { api, projectId } = server
  await query(`
    create table results_written (run_id uuid);
    create function note_result() returns trigger language plpgsql as
      'begin insert into results_written values (new.id); return null; end';
    create trigger note_result after update of result on runs for each row execute function note_result()`)

  const targets = ["server", "agent"]
  for (const name of targets) await api.environments.create({ projectId, name, runTarget: name, settings: { baseUrl } })
  const save = async (name, tags) => {
    const steps = [{ action: "http", url: "/{{n}}" }]
    return (await api.tests.create({ projectId, definition: { name, tags, variables: { n: "scheduled" }, steps } })).id
  }
  const [plain, mutating] = [await save("Reads", []), await save("Pays", ["mutating"])]
  const { id: suiteId } = await api.suites.create({ projectId, name: "Each minute", testIds: [plain] })
  for (let n = 0; n < 20; n++)
    await api.schedules.create({ projectId, target: { suiteId }, cron: "* * * * *", environment: targets[n % 2] })

  const three = (make) => [make(), make(), make()]
  const workers = three(() =>
    nodeProcess([serverBin, "--mode", "worker", "--port", "0"], { ...server.env, ...shared, VERA_WORKERS: "2" })
  )
  const agents = three(() =>
    nodeProcess([fileURLToPath(new URL("queue/agent.mjs", import.meta.url))], {
      ...shared,
      VERA_API_URL: server.url,
      VERA_AGENT_TOKEN: server.agentToken
    })
  )

  const startedAt = Date.now()
  const accepted = new Map()
  let resent = 0
  const submit = async (n) => {
    await sleep((n / total) * seconds * 1000)
    const request = {
      testId: n % 5 ? plain : mutating,
      environment: targets[n % 2],
      variables: { n },
      idempotencyKey: `${n}`
    }
    const send = () =>
      api.runs.start({ ...request, evidence: "never" }).catch(async (error) => {
        if (error.status < 500) throw error
        resent++
        return sleep(500).then(send)
      })
    // One client in seven does not wait for its answer before it asks again.
    const runs = await Promise.all(n % 7 ? [send()] : [send(), send()])
    accepted.set(n, new Set(runs.map(({ id }) => id)))
  }

  const harm = {}
  let diedAlone = 0
  const kill = (victim) => async () => {
    diedAlone += victim.hasDied?.() ? 1 : 0
    await victim.kill()
    await sleep(300)
    await victim.start()
  }
  // An executor that wakes after its lease has lapsed brings a late result.
  const freeze = (victim) => async () => {
    victim.signal("SIGSTOP")
    setTimeout(() => victim.signal("SIGCONT"), (leaseSeconds + 2) * 1000)
  }
  const blows = [
    ...workers.map((it) => ["workers killed", kill(it)]),
    ...agents.map((it) => ["agents killed", kill(it)]),
    ["API killed", kill(server)],
    ["Postgres killed", kill(postgres)],
    ["executors frozen", freeze(workers[0])],
    ["executors frozen", freeze(agents[0])]
  ]
  const strike = async () => {
    for (let round = 0; ; round++)
      for (const [name, blow] of shuffle(blows, `${seed} ${round}`)) {
        await sleep(2000)
        if (Date.now() - startedAt > seconds * 1000) return
        harm[name] = (harm[name] ?? 0) + 1
        await blow()
      }
  }
  await Promise.all([strike(), ...Array.from({ length: total }, (_, n) => submit(n))])
  const calmAt = Date.now()
  const unfinished = async () => (await query("select 1 from runs where finished_at is null")).length
  while ((await unfinished()) > 0 && Date.now() - calmAt < 40_000) await sleep(500)
  diedAlone += [server, ...workers, ...agents].filter((it) => it.hasDied()).length
  for (const it of [server, ...workers, ...agents]) await it.kill()

  const runs = await query(`
    select id, status, message, is_once_only, deliveries, work->'job'->'variables'->>'n' as n,
      (select count(*)::int from results_written where run_id = runs.id) as results
    from runs where suite_run_id is null`)
  const firings = await query(`
    select schedule_id, count(*)::int, count(distinct date_trunc('minute', created_at))::int as minutes,
      count(*) filter (where created_at < due_at)::int as early
    from suite_runs group by 1`)
  const [counted] = await query(`
    select (select sum(passed + flaky + failed + error) from run_days) - count(*) as surplus
    from runs where finished_at is not null`)
  const ids = new Set(runs.map(({ id }) => id))
  const seen = (run) => visits.get(`/${run.n}`) ?? 0
  const count = (items, isFault) => [...items].filter(isFault).length
  const faults = {
    "requests that made two runs": count(accepted.values(), (it) => it.size > 1) + Math.max(0, runs.length - total),
    "accepted runs that are lost": count(accepted.values(), ([id]) => !ids.has(id)),
    "runs without exactly one result": count(runs, (run) => run.results !== 1),
    "runs handed out more than three times": count(runs, (run) => run.deliveries.length > 3),
    "runs executed more often than recorded": count(runs, (run) => seen(run) > run.deliveries.length),
    "passes that never reached the app": count(runs, (run) => run.status === "passed" && seen(run) === 0),
    "mutating tests executed twice": count(runs, (run) => run.is_once_only && seen(run) > 1),
    "schedules that fired twice or early": count(firings, (it) => it.count > it.minutes || it.early > 0),
    "schedules that never fired": seconds >= 70 ? 20 - firings.length : 0,
    "runs miscounted in trends": Math.abs(counted.surplus),
    "processes that died by themselves": diedAlone
  }

  const tally = (keys) => Object.fromEntries([...new Set(keys)].map((key) => [key, count(keys, (it) => it === key)]))
  console.log(harm, `${resent} requests sent again, ${firings.reduce((sum, it) => sum + it.count, 0)} firings`)
  console.log(tally(runs.map((run) => `${run.status}${run.is_once_only ? ", mutating" : ""}`)))
  console.log(tally(runs.flatMap((run) => run.deliveries.map(({ outcome }) => `deliveries ${outcome}`))))
  console.log(tally(runs.flatMap((run) => run.message?.replace(/\d{3,}/g, "N") ?? [])))
  console.table(faults)
  process.exitCode = Object.values(faults).some(Boolean) ? 1 : 0
} catch (error) {
  console.error(error)
  process.exitCode = 2
}
await postgres.close()
process.exit()
