import { defineConfig } from "@playwright/test"

export default defineConfig({
  testDir: "e2e",
  fullyParallel: true,
  workers: 3,
  // Nothing waits for these on an idle machine. They are for a loaded one.
  timeout: 300_000,
  expect: { timeout: 90_000 },
  reporter: "list",
  use: { viewport: { width: 1280, height: 800 }, actionTimeout: 90_000, reducedMotion: "reduce" },
  projects: [
    { name: "setup", testMatch: "*.setup.ts" },
    { name: "dashboard", dependencies: ["setup"] }
  ],
  webServer: {
    command: "node e2e/lab/start.mjs",
    // Playwright makes each group an environment variable, so no port is fixed.
    wait: { stdout: /Set up at (?<lab_setup_link>\S+) with the shop at (?<lab_shop_url>\S+)\n/ },
    gracefulShutdown: { signal: "SIGTERM", timeout: 10_000 },
    timeout: 240_000
  }
})
