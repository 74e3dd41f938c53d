import { link, owned, parent } from "./columns.ts"

const recorded = `${owned},
  ${parent("project_id", "projects")},
  name text not null,
  environment text not null,
  commit text,
  branch text,
  is_dirty boolean not null,
  started_by text not null,
  changes integer not null default 0,
  finished_at timestamptz`

/** The first four are also counted by day. */
const ends = ["passed", "flaky", "failed", "error", "quarantined", "skipped", "cancelled"]
const daily = ends.slice(0, 4)
const each = (names: ReadonlyArray<string>, text: (name: string) => string) => names.map(text).join(", ")

const ended = "new_runs where finished_at is not null and id <> all(earlier)"
const isCounted = `test_key is not null and not is_dirty and status in (${each(daily, (end) => `'${end}'`)})`
const fate = "case when status = 'failed' and is_quarantined then 'quarantined' else status end"

export const runs = `
create table suites (${owned},
  ${parent("project_id", "projects")},
  name text not null,
  test_ids jsonb not null default '[]',
  tags jsonb not null default '[]',
  unique (project_id, name)
);

create table chains (${owned},
  name text not null,
  stages json not null,
  unique (workspace_id, name)
);

create table actor_scenarios (${owned},
  ${parent("project_id", "projects")},
  name text not null,
  stages json not null,
  unique (project_id, name)
);

create table suite_runs (${recorded},
  kind text not null,
  subject_id uuid,
  schedule_id uuid,
  due_at timestamptz,
  problem text,
  total integer not null,
  ${each(ends, (end) => `${end} integer not null default 0`)},
  unique (schedule_id, due_at)
);
create index on suite_runs (project_id, id);
create index on suite_runs (project_id, kind, id);
create index on suite_runs (project_id, commit, id) where commit is not null;
create index on suite_runs (subject_id, id) where subject_id is not null;
create index on suite_runs (id) where finished_at is null;

create table schedules (${owned},
  ${parent("project_id", "projects")},
  ${[parent("suite_id", "suites"), parent("chain_id", "chains"), parent("actor_scenario_id", "actor_scenarios")].map(
    (column) => column.replace(" not null", "")
  )},
  cron text not null,
  timezone text not null,
  environment text,
  is_enabled boolean not null,
  next_at timestamptz,
  last_at timestamptz,
  last_suite_run_id uuid
);
create index on schedules (project_id, id);

create table runs (${recorded},
  ${link("suite_run_id", "suite_runs")},
  status text not null,
  source text not null,
  test_key text,
  revision integer,
  file text,
  role text,
  environment_id uuid,
  base_url text,
  has_own_url boolean not null default false,
  run_target text,
  -- No URL, role or variable of its own, so it says how the test fares in its environment.
  is_typical boolean not null,
  is_quarantined boolean not null,
  is_once_only boolean not null default false,
  is_stage boolean not null default false,
  -- A stage that has no ticket yet, since the one before it has not passed.
  is_held boolean not null default false,
  work json,
  lease_token uuid,
  lease_holder text,
  lease_expires_at timestamptz,
  has_begun boolean not null default false,
  deliveries jsonb not null default '[]',
  progress json,
  result json,
  message text,
  duration_ms double precision,
  started_at timestamptz,
  promoted_to uuid
);
create index on runs (project_id, id);
create index on runs (project_id, status, id);
create index on runs (project_id, source, id);
create index on runs (project_id, environment, id);
create index on runs (project_id, branch, id) where branch is not null;
create index on runs (project_id, commit, id) where commit is not null;
-- A test's key can be longer than an index allows.
create index on runs (project_id, md5(test_key), id);
create index on runs (project_id, md5(test_key), status, id);
create index on runs (suite_run_id, id) where suite_run_id is not null;
create index on runs (status, workspace_id) where finished_at is null;
create index on runs (workspace_id, created_at) where source = 'scenario';

create table role_locks (
  ${parent("environment_id", "environments")},
  workspace_id uuid not null,
  role text not null,
  run_id uuid not null,
  lease_token uuid not null,
  primary key (environment_id, role)
);

create table idempotency_keys (
  workspace_id uuid not null references workspaces on delete cascade,
  key text not null,
  digest text not null,
  made_id uuid not null,
  created_at timestamptz not null default now(),
  primary key (workspace_id, key)
);
create index on idempotency_keys (created_at);

create table scenario_limits (${owned},
  is_enabled boolean not null,
  per_hour integer not null,
  unique (workspace_id)
);

create table quarantine (${owned},
  ${parent("project_id", "projects")},
  test_key text not null,
  reason text not null,
  author text not null,
  expires_at timestamptz not null
);
create unique index on quarantine (project_id, md5(test_key));

create table run_days (
  ${parent("project_id", "projects")},
  workspace_id uuid not null,
  day date not null,
  ${each(daily, (end) => `${end} integer not null default 0`)},
  duration_ms double precision not null default 0,
  saved_ms double precision not null default 0,
  primary key (project_id, day)
);

create table test_health (${owned},
  ${parent("project_id", "projects")},
  test_key text not null,
  -- Of a saved test, which may have been deleted since.
  test_id uuid,
  environment text not null,
  name text not null,
  file text,
  last_run_id uuid not null,
  last_status text not null,
  last_run_at timestamptz not null,
  -- The commit and the test's version, when the last run named a commit.
  last_basis text,
  recent text[] not null
);
create unique index on test_health (project_id, md5(test_key), environment);
create index on test_health (project_id, name, id);

-- However runs end, the totals that lists read change with them. Each total changes once for a statement, since a row
-- gets slower with each version that one transaction gives it. The days' rows come first, so that writers of one
-- project take their other locks in turn.
create function count_ended_runs() returns trigger language plpgsql as $$
declare
  earlier uuid[] := array(select id from old_runs where finished_at is not null);
  it record;
begin
  if (select count(finished_at) from new_runs) = cardinality(earlier) then return null; end if;

  insert into run_days as d (workspace_id, project_id, day, ${daily}, duration_ms)
  select workspace_id, project_id, (finished_at at time zone 'UTC')::date,
    ${each(daily, (end) => `count(*) filter (where status = '${end}')`)}, coalesce(sum(duration_ms), 0)
  from ${ended} and ${isCounted} group by 1, 2, 3 order by 2, 3
  on conflict (project_id, day) do update
    set ${each([...daily, "duration_ms"], (column) => `${column} = d.${column} + excluded.${column}`)};

  for it in
    select id, workspace_id, project_id, test_key, source, environment, name, file, status, finished_at, commit, revision
    from ${ended} and ${isCounted} and is_typical
      and (branch is null or branch = (select default_branch from projects where projects.id = project_id))
    order by id
  loop
    insert into test_health as h (id, workspace_id, project_id, test_key, test_id, environment, name, file,
      last_run_id, last_status, last_run_at, last_basis, recent)
    values (it.id, it.workspace_id, it.project_id, it.test_key,
      case when it.source = 'saved' then it.test_key::uuid end, it.environment, it.name, it.file,
      it.id, it.status, it.finished_at, it.commit || coalesce(it.revision, 0), array[it.status])
    on conflict (project_id, md5(test_key), environment) do update
      set name = excluded.name, file = excluded.file, last_run_id = it.id, last_status = it.status,
        last_run_at = it.finished_at, last_basis = excluded.last_basis,
        recent = array_prepend(case
          when h.last_basis = excluded.last_basis and array[h.last_status, it.status] @> array['passed', 'failed']
          then 'flaky' else it.status end, h.recent[1:49]);
  end loop;

  for it in
    select suite_run_id, count(*) as runs, ${each(ends, (end) => `count(*) filter (where ${fate} = '${end}') as ${end}`)}
    from ${ended} and suite_run_id is not null group by 1 order by 1
  loop
    update suite_runs s set ${each(ends, (end) => `${end} = s.${end} + it.${end}`)}, changes = changes + it.runs,
      finished_at = case when ${ends.map((end) => `s.${end}`).join(" + ")} + it.runs >= total then now() end
    where id = it.suite_run_id;
    perform pg_notify('vera', it.suite_run_id || ' ');
  end loop;
  return null;
end $$;
create trigger count_ended_runs after update on runs referencing old table as old_runs new table as new_runs
  for each statement execute function count_ended_runs();

-- A run's id is the topic of those who wait for it.
create function announce_run() returns trigger language plpgsql as $$
begin
  perform pg_notify('vera', new.id || ' ');
  return null;
end $$;
create trigger announce_run after update of changes on runs
for each row when (old.changes <> new.changes and new.source <> 'upload') execute function announce_run();
`
