import { createRunner } from "@vera/runner"
import { afterAll, expect, test } from "vitest"
import { serveApp } from "./serveApp.js"

const app = await serveApp()
// One runner for the file: its browser starts with the first test, and each test gets a clean page.
const runner = createRunner({ baseUrl: app.baseUrl })
afterAll(async () => {
  await runner.close()
  app.stop()
})

const steps = [
  { action: "goto", url: "/" },
  { action: "expect", target: { role: "status" }, text: "Hello, stranger" },
  { action: "fill", target: { label: "Name" }, value: "{{name}}" },
  { action: "click", target: { role: "button", name: "Greet" } },
  { action: "store", target: { role: "status" }, as: "greeting" }
]

test.for(["Ada", "Zoë"])("greets %s", async (name, { signal }) => {
  const run = await runner.run(steps, { variables: { name }, signal })
  expect(run.status, run.message).toBe("passed")
  expect(run.values.greeting).toBe(`Hello, ${name}`)
})
