import { resolve } from "node:path"
import { Command, Option } from "commander"
import manifest from "../../package.json" with { type: "json" }

/** The command line. Each command's code loads only when it runs, which keeps help and usage errors instant. */
export const createProgram = (): Command => {
  const program = new Command("vera-server")
    .description("Vera's server: shared history, maps, the queue and schedules. It needs no set-up.")
    .version(manifest.version)
    .addHelpText(
      "after",
      `
Examples:
  vera-server --port 4800 --data-dir ./data
  vera-server bootstrap --data-dir ./data --json

Other settings are environment variables, such as DATABASE_URL and VERA_PUBLIC_URL: see docs/server.md.`
    )

  const command = (name: string, description: string, isDefault = false) =>
    program
      .command(name, { isDefault })
      .description(description)
      .option("--data-dir <dir>", "holds the embedded database, the vault key and artifacts (default: ~/.vera/server)")

  const operator = () => import("./administer.ts")

  command("serve", "run the server (the default)", true)
    .option("--port <number>", "0 picks a free one (default: 4800)")
    .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
    .addOption(
      new Option("--mode <mode>", "with Postgres, run only the API or only workers").choices(["all", "api", "worker"])
    )
    .action(async (flags) => (await import("./serve.ts")).serve(flags))

  command("bootstrap", "make a workspace, a project and tokens without a browser")
    .option("--workspace <name>", "use or make the workspace of this name (default: the oldest)")
    .option("--project <name>", "use or make the project of this name (default: the oldest)")
    .option("--json", "print one JSON document on stdout")
    .action(async ({ workspace, project, ...flags }) =>
      (await operator()).administer({ task: "bootstrap", workspace, project }, flags)
    )

  command("backup", "write the database to one file, also while the server runs")
    .argument("<file>")
    .option("--json", "print one JSON document on stdout")
    .action(async (file, flags) => (await operator()).administer({ task: "backup", file: resolve(file) }, flags))

  command("restore", "fill an empty database from a backup, given the vault key that it was made with")
    .argument("<file>")
    .option("--json", "print one JSON document on stdout")
    .action(async (file, flags) => (await operator()).restore(file, flags))

  command("reset-password", "print a link that sets a user's password")
    .argument("<email>")
    .option("--json", "print one JSON document on stdout")
    .action(async (email, flags) => (await operator()).administer({ task: "reset-password", email }, flags))

  command(
    "rotate-key",
    "encrypt every secret under a new vault key, or under VERA_NEW_VAULT_KEY. Stop the server first"
  )
    .option("--json", "print one JSON document on stdout")
    .addHelpText("after", "\nExample:\n  vera-server rotate-key --data-dir ./data")
    .action(async (flags) => (await operator()).rotate(flags))

  return program
}
