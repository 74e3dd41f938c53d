// What do lists and history cost with 1,000,000 runs stored, against 10,000?
import { parseArgs } from "node:util"
import { startPostgres } from "../scripts/startPostgres.mjs"
import { median } from "./lib/statistics.mjs"
import { spawnServer } from "./queue/lab.mjs"

const { values } = parseArgs({ options: { runs: { type: "string", default: "1000000" } } })
const sizes = [10_000, Number(values.runs)]
const tests = 200

/** Ids rise with `n`, as they do with time. */
const idOf = (n, kind) => `(lpad(to_hex(${n}), 12, '0') || '700${kind}' || '8000' || lpad('', 12, '0'))::uuid`
const commitOf = (round) => `md5((${round})::text) || '00000000'`

/** A year of rounds, each of which runs every test. Indexes and totals are made afterwards, which is far quicker. */
const fill = ({ workspaceId, projectId }, size) => {
  const [owner, last] = [`'${workspaceId}', '${projectId}'`, size / tests - 1]
  const record = (round) => `${owner}, now() - (${last} - ${round}) * interval '364 days' / ${last},
    now() - (${last} - ${round}) * interval '364 days' / ${last}, case when ${round} % 10 = 0 then 'live' else 'staging' end,
    ${commitOf(round)}, case when ${round} % 3 = 0 then 'main' else 'feature-' || ${round} / 3 end, false, 'CI'`
  const recorded =
    "workspace_id, project_id, created_at, finished_at, environment, commit, branch, is_dirty, started_by"
  return `
    set session_replication_role = replica; set maintenance_work_mem = '256MB';
    create temp table held as select indexname, indexdef from pg_indexes where tablename = 'runs' and indexdef not like '%UNIQUE%';
    do $$ declare it record; begin for it in select * from held loop execute 'drop index ' || it.indexname; end loop; end $$;
    insert into suite_runs (id, ${recorded}, name, kind, total, passed)
    select ${idOf("n", 1)}, ${record("n")}, 'Round', 'selection', ${tests}, ${tests} from generate_series(0, ${last}) n;
    insert into runs (id, ${recorded}, suite_run_id, name, test_key, file, status, source, is_typical, is_quarantined, duration_ms)
    select ${idOf("n", 0)}, ${record(`(n / ${tests})`)}, ${idOf(`n / ${tests}`, 1)}, 'Test ' || n % ${tests},
      'steps:' || n % ${tests}, n % ${tests} || '.json',
      case when n < 60 then 'error' when n % 11 = 0 then 'failed' when n % 47 = 0 then 'flaky' else 'passed' end,
      case when n / ${tests} % 25 = 0 then 'upload' else 'repository' end, true, false, 900
    from generate_series(0, ${size - 1}) n;
    do $$ declare it record; begin for it in select * from held loop execute it.indexdef; end loop; end $$;
    insert into run_days (workspace_id, project_id, day, passed, failed, duration_ms)
    select ${owner}, finished_at::date, count(*) filter (where status = 'passed'), count(*) filter (where status = 'failed'), sum(duration_ms)
    from runs group by 3;
    insert into test_health (id, workspace_id, project_id, test_key, environment, name, last_run_id, last_status, last_run_at, recent)
    select gen_random_uuid(), ${owner}, test_key, 'staging', name, gen_random_uuid(), (array_agg(status order by id desc))[1], now(),
      array_agg(status order by id desc)
    from runs where id >= ${idOf(size - 50 * tests, 0)} group by test_key, name;
    analyze`
}

const postgres = await startPostgres()
try {
  const servers = []
  for (const size of sizes) {
    const databaseUrl = await postgres.createDatabase()
    const server = await spawnServer(databaseUrl, { VERA_WORKERS: "0" })
    await postgres.query(fill(server, size), databaseUrl)
    const [old] = (await postgres.query("select * from runs order by id offset 1000 limit 1", databaseUrl)).rows
    const cursor = Buffer.from(JSON.stringify([old.id, old.id])).toString("base64url")
    servers.push({ ...server, old, cursor })
  }
  await postgres.query("checkpoint")

  const list =
    (filters) =>
    ({ api, projectId, ...server }, limit) =>
      api.runs.list({ projectId, limit, ...filters(server) })
  const health =
    (only) =>
    ({ api, projectId }, limit) =>
      api.history.health({ projectId, only, limit })
  const calls = {
    "first page": list(() => ({})),
    "a page near the end": list(({ cursor }) => ({ cursor })),
    "failed runs": list(() => ({ status: "failed" })),
    "a status seen only long ago": list(() => ({ status: "error" })),
    "a status never seen": list(() => ({ status: "skipped" })),
    "one test": list(() => ({ testKey: "steps:7" })),
    "one test, near the end": list(({ cursor }) => ({ testKey: "steps:7", cursor })),
    "one test's failures": list(() => ({ testKey: "steps:7", status: "failed" })),
    "an old commit": list(({ old }) => ({ commit: old.commit })),
    "an old branch": list(({ old }) => ({ branch: old.branch })),
    "failures on main": list(() => ({ branch: "main", status: "failed" })),
    "one environment": list(() => ({ environment: "live" })),
    uploads: list(() => ({ source: "upload" })),
    "suite runs": ({ api, projectId }, limit) => api.suiteRuns.list({ projectId, limit }),
    "an old suite run's runs": ({ api, old }, limit) => api.suiteRuns.runs({ suiteRunId: old.suite_run_id, limit }),
    "every test's health": health(undefined),
    "flaky tests": health("flaky"),
    "failing tests": health("failing"),
    "a year's trends": ({ api, projectId }) => api.history.trends({ projectId, days: 365 })
  }
  const table = {}
  for (const [name, call] of Object.entries(calls)) {
    // Both are asked for as many rows as the smaller has, so that they do the same job.
    const rows = (await call(servers[0], 50)).items.length
    const times = servers.map(() => [])
    for (let round = 0; round < 31; round++)
      for (const [index, server] of servers.entries()) {
        const startedAt = performance.now()
        await call(server, rows || 50)
        times[index].push(performance.now() - startedAt)
      }
    const [few, many] = times.map(median)
    const rounded = (value) => Number(value.toFixed(2))
    table[name] = {
      rows,
      [`${sizes[0]}, ms`]: rounded(few),
      [`${sizes[1]}, ms`]: rounded(many),
      ratio: rounded(many / few)
    }
  }
  console.table(table)
  for (const server of servers) await server.kill()
} catch (error) {
  console.error(error)
  process.exitCode = 2
}
await postgres.close()
process.exit()
