import { isDeepStrictEqual } from "node:util"
import { placeholder } from "@vera/catalog/inside"
import { StepLibrary } from "@vera/catalog/steps"
import { testName } from "@vera/core"
import { findTest } from "@vera/sdk"
import { api, between, Name, optional } from "@vera/sdk/api"
import * as Arr from "effect/Array"
import * as Schema from "effect/Schema"
import { invalid, ToolError } from "../call/ToolError.ts"
import { homeOf, planTestFile } from "../checkout/testFiles.ts"
import { capped, paged, pageSize, some } from "../reply/Reply.ts"
import { shownSteps, testPreview } from "../reply/testPreview.ts"
import { tool, unchanged } from "../Tool.ts"
import { isId } from "../team/Team.ts"
import { asRole, cursor, described, inProject, options, Ref, readTest, steps } from "./fields.ts"

export const testTools = [
  tool("list_tests", "List tests, by words in their names or tags.", {
    kind: "read",
    input: { ...optional({ search: Name }), ...inProject, cursor },
    addsServer: true,
    isForServer: ({ cursor }) => cursor !== undefined,
    *onServer({ search, cursor, ...input }, team) {
      const projectId = yield* team.projectId(input.projectId)
      const page = yield* team.api.tests.list({ projectId, search, cursor, limit: pageSize })
      return paged("tests", page, ({ id, name, tags, rules }) => ({ id, name, tags: some(tags), rules: some(rules) }))
    },
    *inCheckout({ search = "" }, checkout) {
      const words = search.toLowerCase().split(/\s+/)
      const all = (yield* checkout.vera().listTests()).filter(({ file, titlePath, tags }) =>
        words.every((word) => [file, ...titlePath, ...tags].join(" ").toLowerCase().includes(word))
      )
      return {
        total: all.length,
        tests: capped(
          all.map((it) => ({ name: testName(it), file: it.file, tags: some(it.tags) })),
          40
        )
      }
    }
  }),

  tool("get_test", "Read a step test.", {
    kind: "read",
    input: { testId: Ref, ...inProject },
    isForServer: ({ testId }) => isId(testId),
    *onServer(input, team) {
      const { id, revision, definition } = yield* team.api.tests.get({
        testId: yield* team.testId(input.projectId, input.testId)
      })
      return { testId: id, revision, test: definition }
    },
    *inCheckout({ testId }, checkout) {
      const { root, cwd, home } = yield* homeOf(checkout)
      const { file } = (yield* findTest(root, cwd, [home], testId)).test
      return { file, test: (yield* new StepLibrary(root, home.folder).load({ file }, () => [])).test }
    }
  }),

  tool("create_test", "Save steps as a test. Prefer save_scenario_as_test, whose steps have run.", {
    kind: "add",
    input: {
      name: Name,
      steps,
      ...asRole,
      options,
      onServer: Schema.optional(described(Schema.Boolean, "Not as a file. Suites and chains need this")),
      ...inProject
    },
    isForServer: ({ onServer }) => onServer === true,
    *onServer(input, team) {
      const [definition, projectId] = [yield* readTest(input), yield* team.projectId(input.projectId)]
      const { name } = definition
      const twin = (yield* team.api.tests.list({ projectId, search: name, limit: 200 })).items.find(
        (it) => it.name === name
      )
      if (twin) {
        const there = yield* team.api.tests.get({ testId: twin.id })
        if (isDeepStrictEqual(there.definition, definition)) return unchanged({ testId: twin.id, name })
        return yield* new ToolError({
          code: "conflict",
          message: `The test ${twin.id} has this name. Call update_test, or give another name.`
        })
      }
      const done = ({ id }: { id: string }) => ({ status: "saved", testId: id, name })
      return yield* team.propose(api.tests.create, { projectId, definition }, testPreview(definition), done)
    },
    *inCheckout(input, checkout) {
      if (input.onServer) return yield* invalid("This checkout has no server. Leave onServer out.")
      return yield* planTestFile(checkout, yield* readTest(input))
    }
  }),

  tool("update_test", "Edit a server's test, at the revision that get_test gave. Fields left out stay.", {
    kind: "edit",
    input: { testId: Ref, revision: between(1, 2 ** 31 - 1), ...optional({ steps }), options, ...inProject },
    *onServer({ revision, ...input }, team) {
      const testId = yield* team.testId(input.projectId, input.testId)
      const { definition: before, revision: now } = yield* team.api.tests.get({ testId })
      const definition = yield* readTest({ steps: input.steps, options: { ...before, ...input.options } })
      if (isDeepStrictEqual(before, definition)) return unchanged({ testId, revision: now })
      // The steps may be those of get_test, where the mask stands in place of what somebody had typed.
      const masksIn = (test: object) => JSON.stringify(test).split(placeholder).length
      if (masksIn(definition) > masksIn(before))
        return yield* new ToolError({
          code: "steps_invalid",
          message: `${placeholder} stands for a secret's value. Write {{secret.NAME}} in its place.`
        })
      if (revision !== now)
        return yield* new ToolError({
          code: "revision_conflict",
          message: `The test is at revision ${now}, not ${revision}.`
        })
      const [was, is] = [shownSteps(before), shownSteps(definition)]
      const without = Arr.differenceWith<object>(isDeepStrictEqual)
      const preview = {
        name: before.name,
        removes: some(capped(without(was, is))),
        adds: some(capped(without(is, was))),
        sets: input.options,
        steps: capped(is, 60)
      }
      const done = (test: { revision: number }) => ({ status: "saved", testId, revision: test.revision })
      return yield* team.propose(api.tests.update, { testId, revision, definition }, preview, done)
    }
  })
]
