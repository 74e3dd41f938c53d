import { heldBack } from "./plant.mjs"

// Each fault is in a tool of its own, so that one build holds them all. The labels are model-labelled.
const inTool = (label, what, test, ...edits) => ({
  label,
  what,
  test: `src/tools/${test}`,
  edits: edits.map(([path, ...rest]) => [`src/tools/${test.split("/")[0]}/${path}`, ...rest])
})
const bug = (...args) => inTool("app-bug", ...args)
const refactor = (...args) => inTool("test-bug", ...args)
const weather = (label, what, test, path, does) => ({ ...inTool(label, what, test), weather: { path, does } })

export const itToolsBatches = [
  {
    faults: [
      bug("a wrong separator", "json-to-csv/json-to-csv.e2e.spec.ts:12", [
        "json-to-csv.service.ts",
        "headers.join(',')",
        "headers.join(';')"
      ]),
      bug("off by one", "numeronym-generator/numeronym-generator.e2e.spec.ts:12", [
        "numeronym-generator.service.ts",
        "wordLength - 2",
        "wordLength - 1"
      ]),
      bug("a removed button", "ulid-generator/ulid-generator.e2e.spec.ts:14", [
        "ulid-generator.vue",
        /<c-button data-test-id="refresh".*?<\/c-button>/s,
        ""
      ]),
      bug("a changed placeholder", "ipv4-range-expander/ipv4-range-expander.e2e.spec.ts:12", [
        "ipv4-range-expander.vue",
        "Start IPv4 address...",
        "Strat IPv4 address..."
      ]),
      bug("a thrown error", "list-converter/list-converter.e2e.spec.ts:12", [
        "list-converter.models.ts",
        "options.keepLineBreaks ?",
        "options.layout.keepLineBreaks ?"
      ]),
      refactor("a renamed test id", "text-to-binary/text-to-binary.e2e.spec.ts:12", [
        "text-to-binary.vue",
        '"text-to-binary-input"',
        '"plain-text"'
      ]),
      refactor("a removed test id", "json-diff/json-diff.e2e.spec.ts:12", [
        "json-diff.vue",
        /\n *test-id="leftJson"/,
        ""
      ]),
      refactor("a renamed computed test id", "color-converter/color-converter.e2e.spec.ts:12", [
        "color-converter.vue",
        "`input-$",
        "`field-$"
      ]),
      weather(
        "environment",
        "a script answers 503",
        "yaml-to-json-converter/yaml-to-json.e2e.spec.ts:12",
        "/assets/yaml-to-json-",
        "503"
      ),
      ...heldBack(
        bug("a wrong indent", "toml-to-json/toml-to-json.e2e.spec.ts:12", ["toml-to-json.vue", "null, 3", "null, 1"]),
        bug("a wrong radix", "text-to-unicode/text-to-unicode.e2e.spec.ts:12", [
          "text-to-unicode.service.ts",
          "charCodeAt(0)",
          "charCodeAt(0).toString(16)"
        ]),
        bug("a dead button", "token-generator/token-generator.e2e.spec.ts:12", [
          "token-generator.tool.vue",
          '@click="refreshToken"',
          ""
        ]),
        bug("ignored options", "xml-formatter/xml-formatter.e2e.spec.ts:12", [
          "xml-formatter.service.ts",
          "cleanRawXml(rawXml), options)",
          "cleanRawXml(rawXml))"
        ]),
        bug("a missing parse", "json-to-yaml-converter/json-to-yaml.e2e.spec.ts:12", [
          "json-to-yaml.vue",
          "stringify(JSON5.parse(value)), ''",
          "stringify(value), ''"
        ]),
        bug(
          "a renamed test id that hides a wrong sum",
          "percentage-calculator/percentage-calculator.e2e.spec.ts:12",
          ["percentage-calculator.vue", '"percentageResult" readonly', '"share" readonly'],
          ["percentage-calculator.vue", "percentageX.value / 100", "percentageX.value / 10"]
        ),
        refactor("a renamed test id", "password-strength-analyser/password-strength-analyser.e2e.spec.ts:12", [
          "password-strength-analyser.vue",
          '"crack-duration"',
          '"time-to-crack"'
        ]),
        refactor("two renamed test ids", "date-time-converter/date-time-converter.e2e.spec.ts:12", [
          "date-time-converter.vue",
          /test-id="date-time-converter-/g,
          'test-id="date-'
        ]),
        refactor("a removed test id", "iban-validator-and-parser/iban-validator-and-parser.e2e.spec.ts:24", [
          "iban-validator-and-parser.vue",
          ' test-id="iban-input"',
          ""
        ]),
        weather(
          "environment",
          "a dropped connection",
          "toml-to-yaml/toml-to-yaml.e2e.spec.ts:12",
          "/assets/toml-to-yaml-",
          "reset"
        )
      )
    ]
  },
  {
    retries: 1,
    faults: [
      weather(
        "flake",
        "a script is late once",
        "json-to-toml/json-to-toml.e2e.spec.ts:12",
        "/assets/json-to-toml-",
        "late once"
      ),
      ...heldBack(
        weather(
          "flake",
          "a script is late once",
          "yaml-to-toml/yaml-to-toml.e2e.spec.ts:12",
          "/assets/yaml-to-toml-",
          "late once"
        )
      )
    ]
  }
]
