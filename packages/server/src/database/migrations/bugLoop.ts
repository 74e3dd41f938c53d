import { link, owned, parent } from "./columns.ts"

export const bugLoop = `
create table model_keys (${owned},
  provider text not null,
  model text not null,
  base_url text,
  sealed text not null,
  updated_at timestamptz not null,
  unique (workspace_id)
);

create table test_proposals (${owned},
  ${parent("project_id", "projects")},
  ${parent("issue_id", "issues").replace(" not null", "")},
  ${link("test_id", "tests")},
  ${link("run_id", "runs")},
  goal text not null,
  status text not null,
  is_generated boolean not null,
  author text not null,
  environment text not null,
  definition json,
  fails_at integer,
  symptom text,
  message text,
  warnings json not null default '[]',
  -- What a draft is made from, and who is making it.
  request json,
  claimed_until timestamptz,
  claims integer not null default 0
);
create index on test_proposals (project_id, id);
create index on test_proposals (issue_id) where issue_id is not null;
create index on test_proposals (test_id) where test_id is not null;
create index on test_proposals (run_id) where run_id is not null;
create index on test_proposals (id) where status = 'drafting';

-- Set while a refusal's question waits for the model, or is with it.
alter table repairs add column asking_until timestamptz;

alter table issues add column reopened_at timestamptz, add column reopened_by_run_id uuid;

-- How a regression test last did in one environment.
create table issue_checks (
  ${parent("link_id", "issue_tests")},
  workspace_id uuid not null,
  environment text not null,
  run_id uuid not null,
  queued_at timestamptz not null,
  is_passing boolean not null,
  has_failed boolean not null,
  primary key (link_id, environment)
);

-- An environment that the fix has yet to reach goes on failing, which reopens nothing.
create function follow_issue_tests() returns trigger language plpgsql as $$
declare
  it record;
  passes boolean := new.status = 'passed';
begin
  for it in
    select l.id, l.issue_id, c.is_passing as was_passing
    from issue_tests l join tests t on t.id = l.test_id join projects p on p.id = t.project_id
      left join issue_checks c on c.link_id = l.id and c.environment = new.environment
    where l.test_id = new.test_key::uuid and t.project_id = new.project_id
      and coalesce(new.revision, t.revision) = t.revision and coalesce(new.branch, p.default_branch) = p.default_branch
      and coalesce(c.queued_at <= new.created_at, true)
    order by l.issue_id for key share of l
  loop
    insert into issue_checks as c values (it.id, new.workspace_id, new.environment, new.id, new.created_at, passes, not passes)
    on conflict (link_id, environment) do update
    set run_id = new.id, queued_at = new.created_at, is_passing = passes, has_failed = c.has_failed or not passes;
    continue when passes;

    update issues set status = 'open', reopened_at = now(), reopened_by_run_id = new.id, updated_at = now()
    where id = it.issue_id and (status in ('resolved', 'closed') and it.was_passing
      or status = 'resolved' and updated_at <= new.created_at
        and not exists (select 1 from issue_checks where link_id = it.id and is_passing));
    if found then
      -- The log is in the order of its ids, whose first twelve digits are the time.
      insert into audit_entries (id, workspace_id, action, actor_kind, actor_name, surface, subjects, details)
      values (
        (lpad(to_hex((extract(epoch from clock_timestamp()) * 1000)::bigint), 12, '0') || '7' || substr(gen_random_uuid()::text, 16))::uuid,
        new.workspace_id, 'issues.reopen', 'system', 'A regression test', 'server',
        jsonb_build_array(it.issue_id, new.id), json_build_object('issueId', it.issue_id, 'runId', new.id));
    end if;
  end loop;
  return null;
end $$;
-- Deferred, so that it takes its locks after that of the project's day.
create constraint trigger follow_issue_tests after update of finished_at on runs initially deferred for each row
when (old.finished_at is null and new.finished_at is not null and new.status in ('passed', 'failed')
  and new.is_typical and not new.is_dirty and new.test_key ~ '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$')
execute function follow_issue_tests();
`
