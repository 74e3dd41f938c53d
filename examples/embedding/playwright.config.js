import { chromium, defineConfig } from "@playwright/test"
import { findChromium } from "@vera/runner"

// The system's Chromium, where Playwright's own is not installed.
const executablePath = findChromium({ isHeadless: true, playwrightPath: chromium.executablePath() })?.path

export default defineConfig({ testMatch: "*.spec.js", use: { launchOptions: { executablePath } } })
