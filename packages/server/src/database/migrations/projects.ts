import { owned, parent } from "./columns.ts"

export const projects = `
create table projects (${owned},
  name text not null,
  description text not null default '',
  default_branch text not null default 'main',
  unique (workspace_id, name)
);

create table environments (${owned},
  ${parent("project_id", "projects")},
  name text not null,
  run_target text not null,
  is_default boolean not null default false,
  settings json not null,
  unique (project_id, name)
);
create unique index on environments (project_id) where is_default;

create table secrets (${owned},
  ${parent("environment_id", "environments")},
  name text not null,
  sealed text not null,
  updated_at timestamptz not null,
  unique (environment_id, name)
);

create table roles (${owned},
  ${parent("environment_id", "environments")},
  name text not null,
  sealed text not null,
  can_log_in boolean not null,
  captured_at timestamptz not null,
  updated_at timestamptz not null,
  unique (environment_id, name)
);

create table tests (${owned},
  ${parent("project_id", "projects")},
  name text not null,
  tags jsonb not null,
  rules jsonb not null,
  pages jsonb not null,
  search_text text not null,
  revision integer not null,
  definition json not null,
  updated_at timestamptz not null default now()
);
create index on tests (project_id, name, id);

create table test_versions (${owned},
  ${parent("test_id", "tests")},
  revision integer not null,
  definition json not null,
  author text not null,
  note text not null,
  unique (test_id, revision)
);
`
