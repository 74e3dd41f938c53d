import { defineConfig, devices } from "@playwright/test"

const baseURL = `http://127.0.0.1:${process.env.PORT ?? 4180}`

export default defineConfig({
  testDir: "e2e",
  fullyParallel: true,
  timeout: 20_000,
  expect: { timeout: 3_000 },
  reporter: "list",
  use: { baseURL, actionTimeout: 5_000 },
  projects: [
    { name: "setup", testMatch: "*.setup.ts" },
    {
      name: "chromium",
      dependencies: ["setup"],
      use: { ...devices["Desktop Chrome"], storageState: ".auth/member.json" }
    }
  ],
  webServer: { command: "npm run build && npm start", url: `${baseURL}/api/health`, timeout: 120_000 }
})
