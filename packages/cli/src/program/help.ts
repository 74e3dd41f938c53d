export const example = (...lines: Array<string>) =>
  `\nExamples:\n${lines.map((line) => `  vera-agent ${line}`).join("\n")}`

export const exitCodes = `
Exit codes: 0 clean, 1 usage or config, 2 could not complete, 3 a test failed, 4 --strict found a gap.
When several apply, 3 comes before 2, and 2 before 4.`
