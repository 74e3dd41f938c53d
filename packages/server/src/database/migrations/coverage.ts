import { owned, parent } from "./columns.ts"

export const coverage = `
create table rules (${owned},
  ${parent("project_id", "projects")},
  key text not null,
  statement text not null,
  paths jsonb not null default '[]',
  routes jsonb not null default '[]',
  unique (project_id, key)
);

create table maps (${owned},
  ${parent("project_id", "projects")},
  branch text,
  revision integer not null,
  tests integer not null,
  footprints integer not null,
  commit text,
  file bytea not null,
  updated_at timestamptz not null,
  unique nulls not distinct (project_id, branch)
);

create table journeys (${owned},
  ${parent("project_id", "projects")},
  name text not null,
  description text not null default '',
  pages jsonb not null,
  unique (project_id, name)
);
`
