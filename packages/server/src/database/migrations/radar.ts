import { link, owned, parent } from "./columns.ts"

/** What a baseline belongs to. The role is empty for nobody. */
const view = `
  ${parent("project_id", "projects")},
  ${parent("environment_id", "environments")},
  role text not null`

export const radar = `
create table radars (${owned},
  ${parent("project_id", "projects")},
  cron text,
  timezone text not null,
  environment text,
  role text,
  bounds json not null,
  next_at timestamptz,
  unique (project_id)
);
create index on radars (next_at) where next_at is not null;

create table scans (${owned},
  ${parent("project_id", "projects")},
  ${link("environment_id", "environments")},
  ${link("run_id", "runs")},
  environment text not null,
  role text not null,
  is_scheduled boolean not null,
  started_by text not null,
  outcome text,
  problem text,
  summary json,
  is_first boolean not null default false,
  changes integer not null default 0,
  new_changes integer not null default 0,
  finished_at timestamptz
);
create index on scans (project_id, id);
create index on scans (run_id);
create index on scans (id) where finished_at is null;

-- A pattern can be longer than an index allows.
create table baseline_pages (${owned}, ${view},
  pattern text not null,
  address text not null,
  title text not null,
  known json not null,
  sighting json not null,
  picture_key text,
  updated_at timestamptz not null default now()
);
create unique index on baseline_pages (environment_id, role, md5(pattern));
create index on baseline_pages (project_id, id);

create table app_changes (${owned}, ${view},
  ${link("scan_id", "scans")},
  ${link("covered_by", "tests")},
  key text not null,
  cause text not null,
  kind text not null,
  pattern text not null,
  address text not null,
  title text not null,
  summary text not null,
  elements json not null,
  -- The baseline does not have it, and the last scan that reached the page saw it.
  is_current boolean not null default true,
  disposition text not null default 'unreviewed',
  reviewed_by text,
  reviewed_at timestamptz,
  was json,
  now json,
  before_picture json,
  after_picture json,
  tests_at_risk json not null,
  test_count integer not null,
  rules_at_risk json not null,
  suggestion json,
  last_seen_at timestamptz not null default now()
);
create unique index on app_changes (environment_id, role, md5(pattern)) where is_current;
create index on app_changes (project_id, disposition, id);
create index on app_changes (project_id, id);
create index on app_changes (scan_id);
create index on app_changes (covered_by) where covered_by is not null;

-- The elements that a test touched when it last passed in an environment. Another machine's may be none of ours.
create table last_passes (${owned},
  ${parent("project_id", "projects")},
  ${parent("environment_id", "environments").replace(" not null", "")},
  ${parent("run_id", "runs")},
  test_key text not null,
  -- It ran as it is written, from the default branch and at the environment's own address.
  is_mainline boolean not null,
  touches json not null,
  -- Those on which it touched them, for the coverage map.
  pages jsonb not null,
  passed_at timestamptz not null default now()
);
create unique index on last_passes (project_id, md5(test_key), environment_id) nulls not distinct;
create index on last_passes (run_id);

create table repairs (${owned},
  ${parent("project_id", "projects")},
  ${parent("environment_id", "environments")},
  ${parent("test_id", "tests").replace(" not null", "")},
  proof_run_id uuid,
  passed_run_id uuid,
  failed_run_id uuid,
  test_key text not null,
  name text not null,
  file text,
  revision integer,
  -- A digest of the test that was proved.
  basis text not null,
  status text not null,
  changes json not null default '[]',
  refusal json,
  is_automatic boolean not null,
  audit jsonb not null default '[]'
);
create index on repairs (project_id, status, id);
create index on repairs (project_id, md5(test_key), id);
create index on repairs (test_id) where test_id is not null;
create index on repairs (id) where status = 'proving';

alter table projects add column is_auto_repair_on boolean not null default false;
`
