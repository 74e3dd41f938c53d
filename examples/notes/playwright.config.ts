import { defineConfig } from "@playwright/test"

const port = process.env.PORT ?? "4390"
const baseURL = `http://localhost:${port}`

export default defineConfig({
  testDir: "e2e",
  fullyParallel: true,
  timeout: 20_000,
  expect: { timeout: 3_000 },
  reporter: "list",
  use: { baseURL, actionTimeout: 5_000 },
  webServer: {
    command: "pnpm --filter web build && pnpm --filter web start",
    url: `${baseURL}/about`,
    env: { PORT: port, NEXT_TELEMETRY_DISABLED: "1" },
    timeout: 240_000
  }
})
