import { Command, Option } from "commander"
import manifest from "../package.json" with { type: "json" }

// Each command's code loads only when it runs, which keeps help and usage errors instant.
const program = new Command("vera-server")
  .description("Vera's server: shared history, maps, the queue and schedules. It needs no set-up.")
  .version(manifest.version)
  .addHelpText(
    "after",
    "\nSettings are environment variables, such as DATABASE_URL and VERA_PUBLIC_URL: see docs/server.md."
  )

const command = (name: string, description: string, isDefault = false) =>
  program
    .command(name, { isDefault })
    .description(description)
    .option("--data-dir <dir>", "holds the embedded database, the vault key and artifacts (default: ~/.vera/server)")

command("serve", "run the server (the default)", true)
  .option("--port <number>", "0 picks a free one (default: 4800)")
  .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
  .addOption(
    new Option("--mode <mode>", "with Postgres, run only the API or only workers").choices(["all", "api", "worker"])
  )
  .action(async (flags) => (await import("./commands/serve.ts")).serve(flags))

command("bootstrap", "make a workspace, a project and tokens without a browser")
  .option("--workspace <name>", "use or make the workspace of this name (default: the oldest)")
  .option("--project <name>", "use or make the project of this name (default: the oldest)")
  .option("--json", "print one JSON document on stdout")
  .action(async (flags) => (await import("./commands/administer.ts")).bootstrapCommand(flags))

await program.parseAsync()
