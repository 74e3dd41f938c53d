import type { Converter } from "./Conversion.ts"

export interface Format {
  readonly title: string
  /** The files of a folder that its converter is given. */
  readonly files: RegExp
  /** What a file that holds its tests says. Every pattern must match. */
  readonly signs: ReadonlyArray<RegExp>
}

const script = /\.[cm]?[jt]sx?$/i
const testCall = /\b(it|test|specify)(\.\w+)*\s*\(/
const importOf = (name: string) => new RegExp(`(from|require\\()\\s*["'](${name})["'/]`)

export const formats = {
  playwright: {
    title: "Playwright",
    files: script,
    signs: [/\btest(\.\w+)*\s*\(/, /["'](@playwright\/test|playwright\/test)["']|async\s*\(\s*\{[^}]*\bpage\b/]
  },
  cypress: { title: "Cypress", files: script, signs: [testCall, /\bcy\s*\.\w+\(/] },
  webdriverio: {
    title: "WebdriverIO",
    files: script,
    signs: [testCall, /["']@wdio\/|\bbrowser\.(url|pause|waitUntil)\(|await (expect\()?\$\$?\(/]
  },
  testcafe: { title: "TestCafe", files: script, signs: [/^\s*fixture(\.\w+)*\s*[`(]/m, /\btest\b/] },
  selenium: { title: "Selenium WebDriver", files: script, signs: [testCall, importOf("selenium-webdriver")] },
  side: { title: "Selenium IDE", files: /\.side$/i, signs: [/"tests"\s*:\s*\[/, /"(commands|suites)"\s*:/] },
  postman: {
    title: "Postman",
    files: /\.(json|postman_\w+)$/i,
    signs: [
      /"_postman_(id|variable_scope)"|"values"\s*:\s*\[\s*\{[^{}]*"key"[^{}]*"enabled"|schema\.(get)?postman\.com|"item"\s*:\s*\[[\s\S]{0,20000}?"request"\s*:/
    ]
  },
  har: { title: "HAR", files: /\.har$/i, signs: [/^\s*\{\s*"log"\s*:\s*\{/] },
  openapi: {
    title: "OpenAPI",
    files: /\.(json|ya?ml)$/i,
    signs: [/(^|")(openapi|swagger)"?\s*:\s*["']?\d+\.\d/m, /(^|")(paths|webhooks)"?\s*:/m]
  }
} as const satisfies Record<string, Format>

export type FormatName = keyof typeof formats
export const formatNames = Object.keys(formats) as ReadonlyArray<FormatName>

/** Each loads when it is first asked for. */
export const converters: Record<FormatName, () => Promise<Converter>> = {
  side: async () => (await import("./side/convertSide.ts")).convertSide,
  postman: async () => (await import("./postman/convertPostman.ts")).convertPostman,
  playwright: async () => (await import("./playwright/convertPlaywright.ts")).convertPlaywright,
  cypress: async () => (await import("./cypress/convertCypress.ts")).convertCypress,
  webdriverio: async () => (await import("./webdriverio/convertWebdriverIo.ts")).convertWebdriverIo,
  testcafe: async () => (await import("./testcafe/convertTestCafe.ts")).convertTestCafe,
  selenium: async () => (await import("./selenium/convertSelenium.ts")).convertSelenium,
  har: async () => (await import("./har/convertHar.ts")).convertHar,
  openapi: async () => (await import("./openapi/convertOpenApi.ts")).convertOpenApi
}
