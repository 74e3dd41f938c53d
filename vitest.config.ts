import { availableParallelism, tmpdir } from "node:os"
import { join } from "node:path"
import { defaultExclude, defineConfig } from "vitest/config"

const server = "packages/server/test/**/*.test.ts"

export default defineConfig({
  test: {
    // `init` registers the MCP server there, and must leave the settings of whoever runs the tests alone.
    env: { CLAUDE_CONFIG_DIR: join(tmpdir(), "vera-test-claude") },
    // Loading Effect, Playwright and PGlite takes seconds, so files share their processes.
    isolate: false,
    setupFiles: "vitest.setup.ts",
    unstubEnvs: true,
    restoreMocks: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests spend much of their time waiting for browsers and servers, so even two cores run two files at once.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    projects: [
      {
        extends: true,
        test: { name: "vera", include: ["packages/*/test/**/*.test.ts"], exclude: [...defaultExclude, server] }
      },
      {
        extends: true,
        test: {
          name: "server",
          include: [server],
          globalSetup: "packages/server/test/sharedServers.ts",
          poolOptions: { forks: { singleFork: true } }
        }
      }
    ]
  }
})
