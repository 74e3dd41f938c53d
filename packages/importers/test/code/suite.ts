import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { walkSteps } from "@vera/core/steps"
import { cleanups } from "../../../runner/test/cleanups.ts"
import { convertSuite } from "../../src/importSuite.ts"

export const writeSuite = (files) => {
  const cwd = mkdtempSync(join(tmpdir(), "vera-code-"))
  cleanups.push(() => rmSync(cwd, { recursive: true }))
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true })
    writeFileSync(join(cwd, name), text)
  }
  return cwd
}

/** Imports files, and gives each test with the shared groups in it and with what it lost. */
export const convert = async (format, files) => {
  const secrets = {}
  const onSecret = ({ name, value }) => Object.assign(secrets, { [name]: value })
  const conversion = await convertSuite({ format, cwd: writeSuite(files), paths: ["."], onSecret })
  const tests = conversion.tests.map(({ test }) => ({ ...test, groups: conversion.groups }))
  const stepsOf = (test) => walkSteps(test).map(({ step }) => step)
  const lostBy = (test) => stepsOf(test).filter((step) => step.action === "unconverted")
  return { ...conversion, tests, secrets, stepsOf, lostBy }
}
