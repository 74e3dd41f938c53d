/** Ids rise with `n`, as they do with time. */
const idOf = (n, kind) => `(lpad(to_hex(${n}), 12, '0') || '700${kind}' || '8000' || lpad('', 12, '0'))::uuid`
const commitOf = (round) => `md5((${round})::text) || '00000000'`

/** A year of rounds, each of which runs every test. Indexes and totals are made afterwards, which is far quicker. */
export const fillHistory = ({ workspaceId, projectId }, size, tests) => {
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
