// Has each GitHub action install the version of vera-agent that it is released with, and gives the plugin that
// version, since Claude Code updates a plugin only when its version changes. Until there is a release, the
// actions use the project's own vera-agent, since the name on npm is not Vera's.
import { readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { manifestOf, workspace } from "./packages.mjs"

const { version } = manifestOf("packages/cli")
const pinned = version === "0.0.0" ? "project" : version
const actions = join(workspace, ".github/actions")
for (const name of readdirSync(actions)) {
  const file = join(actions, name, "action.yml")
  const pin = /(^ {2}agent-version:\n.*\n {4}default: )".*"/m
  writeFileSync(file, readFileSync(file, "utf8").replace(pin, `$1"${pinned}"`))
}

const plugin = join(workspace, "integrations/claude-plugin/.claude-plugin/plugin.json")
writeFileSync(plugin, readFileSync(plugin, "utf8").replace(/(?<="version": ").*(?=")/, version))
