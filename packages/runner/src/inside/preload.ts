// Loaded by `--require` into every Node process under Playwright, and by the runner again as a reporter.
import { getEnvironmentData, isMainThread, setEnvironmentData } from "node:worker_threads"
import type { Role } from "../channel/Message.ts"
import { enterServer } from "../server/probe/enterServer.ts"
import { enterRunner } from "./enterRunner.ts"
import { enterWorker } from "./enterWorker.ts"
import { overlayFiles } from "./overlayFiles.ts"
import { VeraReporter } from "./VeraReporter.ts"

const { VERA_ROLE: role, VERA_SOCKET: address, VERA_ROOT: root, VERA_FOLDER: folder } = process.env

// Playwright loads ES modules in a thread of their own, which has no role.
if (process.env.VERA_TRIAL && (role !== "server" || getEnvironmentData("vera:isPlaywright")))
  overlayFiles(process.env.VERA_TRIAL)

if (address && root && folder && role === "server") {
  if (!getEnvironmentData("vera:isPlaywright")) enterServer({ address, root, folder })
} else if (address && root && folder && isMainThread) {
  setEnvironmentData("vera:isPlaywright", true)
  process.env.VERA_ROLE = "server" satisfies Role
  if (role === "runner") enterRunner(address, root)
  else if (role === "worker") enterWorker(address, root, folder)
}

export default VeraReporter
