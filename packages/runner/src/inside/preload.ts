// Loaded by `--require` into every Node process under Playwright, and by the runner again as a reporter.
import { isMainThread } from "node:worker_threads"
import type { Role } from "../channel/Message.ts"
import { enterRunner } from "./enterRunner.ts"
import { enterWorker } from "./enterWorker.ts"
import { VeraReporter } from "./VeraReporter.ts"

const { VERA_ROLE: role, VERA_SOCKET: address, VERA_ROOT: root } = process.env

if (address && root && isMainThread) {
  process.env.VERA_ROLE = "server" satisfies Role
  if (role === "runner") enterRunner(address, root)
  else if (role === "worker") enterWorker(address, root)
}

export default VeraReporter
