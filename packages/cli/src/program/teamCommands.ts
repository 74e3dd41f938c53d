import { type Command, Option } from "commander"
import { envOption, jsonOption, list, nonEmpty, wholeNumber, workersOption } from "../arguments.ts"
import { example } from "./help.ts"

const urlOption = () => new Option("--url <url>", "the Vera server").argParser(nonEmpty)
const tokenOption = (description: string) => new Option("--token <token|->", `${description}; - reads stdin`)

export const teamCommands = (program: Command): void => {
  program
    .command("init")
    .description("set this repository up, with a Vera server or without one")
    .addOption(urlOption())
    .addOption(tokenOption("an API token (vera_…), which is kept in ~/.vera/cli.json"))
    .option("--project <id>", "the server's project, by id or name", nonEmpty)
    .addOption(
      new Option("--mcp-scope <scope>", "register the MCP server with Claude Code for you alone, or in .mcp.json")
        .choices(["local", "project"])
        .default("local")
    )
    .option("--no-mcp", "register no MCP server, as when the plugin is installed")
    .option("--no-agents-md", "leave AGENTS.md and CLAUDE.md alone")
    .option("--import <formats|all>", "turn the suites of these formats into step tests", (text, earlier: unknown) =>
      list(text, Array.isArray(earlier) ? earlier : [])
    )
    .option("--no-import", "do not look for suites to import")
    .addOption(jsonOption())
    .addHelpText("after", example("init", "init --url https://vera.example.com --token vera_… --import cypress"))
    .action(async (flags) => (await import("../commands/setup.ts")).init(flags))

  program
    .command("mcp")
    .description("serve Vera's tools to a coding agent, over MCP on stdin and stdout")
    .option("--dir <folder>", "the checkout, if the client starts this command elsewhere", nonEmpty)
    .addHelpText("after", example("mcp"))
    .action(async (flags) => (await import("../commands/mcp.ts")).mcp(flags))

  program
    .command("login")
    .description("enrol this machine as an agent of a Vera server")
    .addOption(urlOption())
    .addOption(tokenOption("an agent token (vera_agent_…), which is kept in ~/.vera/cli.json"))
    .addOption(jsonOption())
    .addHelpText("after", example("login --url https://vera.example.com --token vera_agent_…"))
    .action(async (flags) => (await import("../commands/setup.ts")).login(flags))

  const secret = program.command("secret").description("keep the secrets of an environment on the server")
  secret
    .command("set")
    .description("send the value of the environment variable of this name")
    .argument("<NAME>")
    .option("--stdin", "read the value from stdin instead")
    .addOption(envOption())
    .addOption(jsonOption())
    .addHelpText("after", example("secret set PASSWORD --env staging", "secret set API_KEY --stdin < key.txt"))
    .action(async (name, flags) => (await import("../commands/vault.ts")).setSecret(name, flags))
  secret
    .command("list")
    .description("name the secrets and roles that the server holds")
    .addOption(envOption())
    .addOption(jsonOption())
    .addHelpText("after", example("secret list --env staging"))
    .action(async (flags) => (await import("../commands/vault.ts")).listVault(flags))
  secret
    .command("remove")
    .description("delete a secret from the server")
    .argument("<NAME>")
    .addOption(envOption())
    .addOption(jsonOption())
    .addHelpText("after", example("secret remove PASSWORD --env staging"))
    .action(async (name, flags) => (await import("../commands/vault.ts")).removeSecret(name, flags))

  program
    .command("start")
    .description("execute the server's queued runs on this machine, until it is stopped")
    .addOption(urlOption())
    .addOption(workersOption())
    .addHelpText("after", example("start --workers 2"))
    .action(async (flags) => (await import("../commands/agent.ts")).start(flags))

  program
    .command("run")
    .description("with --drain: execute the server's queued runs on this machine, then exit")
    .usage("--drain [options]")
    .option("--drain", "exit when the queue is empty")
    .option("--timeout <seconds>", "take no run after this long; 0 is no limit", wholeNumber(0, 2_000_000), 0)
    .option(
      "--idle-exits <n>",
      "exit after this many polls in a row, of 25 s each, that find no work",
      wholeNumber(0),
      2
    )
    .option("--suite <name>", "queue this suite, and exit on its whole verdict", nonEmpty)
    .option("--project <id>", "with --suite: its project", nonEmpty)
    .option("--env <name>", "with --suite: an environment of the server that agents run", nonEmpty)
    .addOption(urlOption())
    .addOption(workersOption())
    .addHelpText(
      "after",
      `${example("run --drain --timeout 1200", "run --drain --suite nightly")}\n\nExit codes: 0 every run passed or none was queued, 1 a run failed, 2 the agent could not work or the suite has no verdict.`
    )
    .action(async (flags, command: Command) => {
      if (!flags.drain) command.error('Give --drain. To go on until it is stopped, use "vera-agent start".')
      for (const flag of ["project", "env"]) if (flags[flag] && !flags.suite) command.error(`--${flag} needs --suite.`)
      return (await import("../commands/agent.ts")).drain(flags)
    })
}
