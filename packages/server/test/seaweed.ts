import { spawn } from "node:child_process"
import { once } from "node:events"
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { delimiter, join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { freePort } from "./postgres.ts"

export const weed = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "weed"))
  .find(existsSync)

/** A real S3-compatible server that checks signatures, with a bucket named `vera`. */
export const startSeaweed = async () => {
  const folder = mkdtempSync(join(tmpdir(), "vera-seaweed-"))
  const credentials = { accessKeyId: "test", secretAccessKey: "test-secret" }
  const identity = { name: "test", credentials: [{ accessKey: "test", secretKey: "test-secret" }], actions: ["Admin"] }
  writeFileSync(join(folder, "s3.json"), JSON.stringify({ identities: [identity] }))
  const ports = new Map()
  for (const part of ["master", "volume", "filer", "s3"])
    for (const flag of [`${part}.port`, `${part}.port.grpc`]) ports.set(flag, await freePort())
  const child = spawn(
    weed,
    [
      ...["server", "-s3", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.config=s3.json", "-s3.port.iceberg=0"],
      ...["-master.telemetry=false", "-master.raftHashicorp", "-master.volumeSizeLimitMB=64", "-volume.max=20"],
      ...["-volume.minFreeSpace=0", "-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"],
      ...Array.from(ports, ([flag, port]) => `-${flag}=${port}`)
    ],
    { cwd: folder, stdio: "ignore" }
  )
  const close = async () => {
    if (child.exitCode === null && child.kill("SIGKILL")) await once(child, "exit")
    rmSync(folder, { recursive: true, force: true })
  }
  const config = { endpoint: `http://127.0.0.1:${ports.get("s3.port")}`, credentials, region: "us-east-1" }
  const { S3 } = await import("@aws-sdk/client-s3")
  const s3 = new S3({ ...config, forcePathStyle: true, maxAttempts: 1 })
  const makeBucket = (tries) =>
    s3.createBucket({ Bucket: "vera" }).catch(async (error) => {
      if (tries > 0) return sleep(100).then(() => makeBucket(tries - 1))
      await close()
      throw error
    })
  await makeBucket(900).finally(() => s3.destroy())
  return { config, close }
}
