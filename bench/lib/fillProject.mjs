import { encodeMap } from "@vera/impact"
import { madeUpMap, pathOf, range } from "./madeUpMap.mjs"

/**
 * All that a project of `tests` tests holds besides its runs, in proportion: saved tests, footprints, source files,
 * issues, changes, repairs and a release of `commit`. `query` runs SQL.
 */
export const fillProject = async ({ api, workspaceId, projectId }, query, tests, commit) => {
  const share = (divisor) => Math.ceil(tests / divisor)
  const [files, pages] = [share(2.5), share(10)]
  const settings = { baseUrl: "http://127.0.0.1:1" }
  const environment = await api.environments.create({ projectId, name: "staging", runTarget: "agent", settings })
  const rows = (count) => `gen_random_uuid(), '${workspaceId}', '${projectId}', $1 from generate_series(1, ${count}) n`
  const insert = (table, count, columns) =>
    `insert into ${table} (id, workspace_id, project_id, ${Object.keys(columns)})
     select ${rows(count).replace("$1", () => Object.values(columns))};`
  const json = (value) => `replace('${JSON.stringify(value)}', '#', (n % ${pages})::text)::json`
  const box = { x: 10, y: 10, width: 80, height: 30 }
  const element = { tag: "button", within: "main", box }
  const risks = range(Math.min(tests, 20)).map((at) => ({
    test: `steps:${at}`,
    name: `Test ${at}`,
    rules: [],
    through: "page",
    reason: "It visits the page"
  }))
  const view = { environment_id: `'${environment.id}'`, role: "''" }
  const retarget = { before: "a", after: "b", url: "/", was: element, now: element, confidence: 0.9, flags: [] }
  await query(
    [
      insert("tests", tests, {
        name: "'Saved test ' || n",
        tags: "jsonb_build_array('area-' || n % 40)",
        rules: "jsonb_build_array('rule-' || n % 150)",
        pages: json(["/page-#"]),
        search_text: "'saved test ' || n",
        revision: 1,
        definition: json({ name: "Saved test", steps: [{ action: "goto", url: "/page-#" }] })
      }),
      insert("rules", share(25), { key: "'rule-' || n", statement: "'Something stays true.'" }),
      insert("journeys", share(100), { name: "'Journey ' || n", pages: json(["/page-#", "/page-1", "/orders/:id"]) }),
      insert("suites", share(125), { name: "'Suite ' || n", tags: "jsonb_build_array('area-' || n)" }),
      insert("issues", share(5), {
        number: "n",
        title: "'Issue ' || n",
        description: "''",
        reporter: "'CI'",
        search_text: "''"
      }),
      insert("scans", share(15), {
        ...view,
        environment: "'staging'",
        is_scheduled: true,
        started_by: "'CI'",
        outcome: "'passed'",
        finished_at: "now()"
      }),
      insert("app_changes", pages, {
        ...view,
        ...Object.fromEntries(
          ["key", "cause", "pattern", "address", "title", "summary"].map((it) => [it, "'/page-' || n"])
        ),
        kind: "'changed'",
        elements: json([{ kind: "changed", before: element, after: element, summary: "A button changed" }]),
        tests_at_risk: json(risks),
        test_count: risks.length,
        rules_at_risk: "'[]'"
      }),
      insert("repairs", share(25), {
        environment_id: view.environment_id,
        test_key: "'steps:' || n",
        name: "'Test ' || n",
        basis: "''",
        status: "'staged'",
        is_automatic: false,
        changes: json([{ ...retarget, path: ["steps", 1, "target"], from: { testId: "a" }, to: { testId: "b" } }])
      }),
      "analyze tests, issues, app_changes, repairs"
    ].join("\n")
  )

  const functions = range(12).map((at) => ({ name: `function${at}`, line: at + 1 }))
  await api.maps.merge({ projectId, content: new Blob([encodeMap(madeUpMap(tests, commit))]) })
  const inventory = { version: 1, files: range(files).map((file) => ({ path: pathOf(file), functions })), rules: [] }
  await api.coverage.putInventory({ projectId, commit, inventory })
  const facts = {
    tests: range(tests).map((test) => ({ id: `steps:${test}`, variants: ["steps"] })),
    outcomes: [],
    impact: { base: { ref: "v1", commit }, changes: [], rules: [] },
    limits: {}
  }
  await api.releases.put({ projectId, commit, facts })
}
