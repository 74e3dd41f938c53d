const [start, end] = ["<!-- vera:start -->", "<!-- vera:end -->"]

const instructions = (hasServer: boolean) => `## Browser tests (Vera)

\`vera-agent init\` rewrites this section. Write your own notes outside its markers.

- After a change, \`npx vera-agent check\` lists the tests that it needs, and \`npx vera-agent check --run${hasServer ? " --local" : ""}\` runs them${hasServer ? " here" : ""}. Add \`--json\` for data.
- Exit codes: 0 clean, 1 usage, 2 could not complete, 3 a test failed, 4 an unprotected rule. Only 0 is a pass, and a change that no test reaches is untested, not safe.
- To try what you built in a real browser, pipe steps to \`npx vera-agent verify --steps -\`, such as \`[{"action":"goto","url":"/"},{"action":"expect","target":{"role":"heading"},"text":"Cart"}]\`. It exits 0 on a pass, 1 on a failure and 2 with no verdict.
- If the Vera MCP tools are there, prefer them: \`inspect_page\` gives targets, and \`run_scenario\` runs steps.
- For a page behind a login, add \`--role <name>\`; \`npx vera-agent role list\` names them. Never read or type a credential: write \`{{secret.NAME}}\`.
- Ask before you save a test in \`.vera/tests/\` or edit one. Never weaken a test to make it pass.
- Always write \`npx vera-agent\`: the shorter name is another package.`

/** A file's text with Vera's section added or renewed, and all else as it was. Undefined if its markers do not pair. */
export const withInstructions = (before: string, hasServer: boolean): string | undefined => {
  const eol = before.includes("\r\n") ? "\r\n" : "\n"
  const section = [start, instructions(hasServer), end].join("\n").replaceAll("\n", eol)
  const placesOf = (marker: string) =>
    Array.from(before.matchAll(new RegExp(`(?<=^|^\xEF\xBB\xBF)${marker}(?=[ \\t]*$)`, "gm")), ({ index }) => index)
  const [starts, ends] = [placesOf(start), placesOf(end)]
  if (starts.length + ends.length === 0)
    return before + (before === "" ? "" : before.endsWith("\n") ? eol : eol + eol) + section + eol
  const [[from = Infinity], [to = -1]] = [starts, ends]
  const isPaired = starts.length === 1 && ends.length === 1 && from < to
  return isPaired ? before.slice(0, from) + section + before.slice(to + end.length) : undefined
}
