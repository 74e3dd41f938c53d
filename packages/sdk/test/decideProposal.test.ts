import { Effect } from "effect"
import { expect, it } from "vitest"
import { repository } from "../../impact/test/repository.ts"
import { decide } from "../src/repair/decide.ts"
import { FileRepairStore } from "../src/repair/FileRepairStore.ts"
import { stageDraft } from "../src/repair/stageDraft.ts"

it("applies and undoes the proposals of one file in any order, until two touch the same text", async () => {
  const [file, original] = ["a.spec.ts", "\uFEFFone('é'); two('b')\r\nthree('c')\r\n"]
  const { root, read } = repository({ [file]: original })
  const run = (effect) => Effect.runPromise(Effect.provide(effect, FileRepairStore(root)))
  const stage = async (before, after) => {
    const splices = [{ file, start: original.indexOf(before), before, after }]
    return (await run(stageDraft(root, { tests: [], changes: [], splices, files: [file] }, "staged", String))).id
  }
  const act = (action, id) => run(decide(root, id, action, { by: "a test", isByPerson: true }))
  const [one, two, three] = [await stage("'é'", "'longer'"), await stage("'b'", "''"), await stage("'c'", "'other'")]
  const rival = await stage("two('b')", "too('b')")

  for (const id of [two, one, three]) await act("apply", id)
  expect(read(file)).toBe("\uFEFFone('longer'); two('')\r\nthree('other')\r\n")
  await expect(act("apply", rival)).rejects.toThrow("void")
  for (const id of [one, three, two]) await act("undo", id)
  expect(read(file)).toBe(original)
})
