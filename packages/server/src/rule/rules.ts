import { api, SavedRule } from "@vera/sdk/api"
import { implement } from "../access/implement.ts"
import { table } from "../database/table.ts"
import { projectRows } from "../project/projectRows.ts"

export const ruleRows = table("rules", SavedRule, {
  noun: "rule",
  computed: { tests: "select count(*) from tests t where t.project_id = rules.project_id and t.rules ? rules.key" }
})

export const rules = implement(api.rules, {
  *list(principal, { projectId, key, ...paging }) {
    yield* projectRows(principal).get(projectId)
    return yield* ruleRows(principal).page(paging, [{ projectId, key }], { by: "key" })
  },
  *create(principal, input) {
    yield* projectRows(principal).get(input.projectId)
    return yield* ruleRows(principal).insert(input)
  },
  *merge(principal, { projectId, rules }) {
    yield* projectRows(principal).lock(projectId)
    for (const { key, statement, paths = [], routes = [] } of rules)
      yield* ruleRows(principal).put({ projectId, key }, { statement, paths, routes })
  },
  *get(principal, { ruleId }) {
    return yield* ruleRows(principal).get(ruleId)
  },
  *update(principal, { ruleId, ...changes }) {
    return yield* ruleRows(principal).update(ruleId, changes)
  },
  *remove(principal, { ruleId }) {
    yield* ruleRows(principal).remove(ruleId)
  }
})
