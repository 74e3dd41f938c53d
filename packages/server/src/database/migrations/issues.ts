import { link, owned, parent } from "./columns.ts"

export const issues = `
create table issues (${owned},
  ${parent("project_id", "projects")},
  ${link("run_id", "runs")},
  number integer not null,
  title text not null,
  description text not null,
  severity text not null default 'medium',
  status text not null default 'open',
  reporter text not null,
  search_text text not null,
  updated_at timestamptz not null default now(),
  unique (project_id, number)
);
create index on issues (run_id) where run_id is not null;

create table issue_tests (${owned},
  ${parent("issue_id", "issues")},
  ${parent("test_id", "tests")},
  unique (issue_id, test_id)
);
create index on issue_tests (test_id);
`
