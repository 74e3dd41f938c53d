// The tool reference of docs/mcp.md, from the definitions. Run it after a build, with --write, to bring it up to date.
import { readFileSync, writeFileSync } from "node:fs"
import { listTool, toolGroups } from "@vera/mcp"

export const page = new URL("../docs/mcp.md", import.meta.url)

const kinds = { read: "Reads", run: "Runs", add: "Writes", edit: "Writes", stop: "Stops" }

const rowOf = (tool) => {
  const { properties, required = [] } = listTool(tool).inputSchema
  const names = Object.keys(properties).map((name) => (required.includes(name) ? `**\`${name}\`**` : `\`${name}\``))
  const description = tool.description.replace(/\{"action.*\}/, "`$&`")
  return `| \`${tool.name}\` | ${kinds[tool.kind]} | ${tool.inCheckout ? "" : "yes"} | ${description} | ${names.join(", ")} |`
}

const head = "| Tool | Kind | Needs a server | Does | Arguments |\n| --- | --- | --- | --- | --- |"
const tables = Object.entries(toolGroups).map(
  ([title, tools]) => `### ${title}\n\n${head}\n${tools.map(rowOf).join("\n")}`
)

export const withTools = (text) =>
  text.replace(/<!-- tools -->.*<!-- end -->/s, () => `<!-- tools -->\n\n${tables.join("\n\n")}\n\n<!-- end -->`)

if (process.argv.includes("--write")) writeFileSync(page, withTools(readFileSync(page, "utf8")))
