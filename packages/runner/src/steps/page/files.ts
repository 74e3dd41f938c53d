import { readFile, stat } from "node:fs/promises"
import type { StepOf } from "@vera/core/steps"
import type { FileChooser } from "playwright-core"
import { awaitElement } from "../elements/awaitElement.ts"
import { onElement } from "../elements/input.ts"
import { click } from "../elements/pointer.ts"
import { loadFile, maxBytes, maxSize } from "../loadFile.ts"
import { mismatch } from "../match/matches.ts"
import { allowSecret, frameUrl } from "../origins.ts"
import type { StepContext } from "../StepContext.ts"
import { StepFailed } from "../StepFailed.ts"

export const upload = async ({ target, files }: StepOf<"upload">, context: StepContext): Promise<unknown> => {
  const { tabs, wait, setting } = context
  const loaded = await Promise.all(files.map((file) => loadFile(file, setting)))
  const { reading } = await awaitElement(context, target)
  if (reading.inputType === "file")
    return onElement(context, target, (input) => input.setInputFiles(loaded, wait.options))
  const { page } = tabs
  let opened: FileChooser | undefined
  const onChooser = (chooser: FileChooser) => {
    opened = chooser
  }
  page.on("filechooser", onChooser)
  try {
    // A public call, unlike Vera's own click, queues behind the call that turns on the listener.
    await context.locate(target).click(wait.options)
    const chooser = await wait.until(() => opened, "The click opened no file chooser")
    if (context.sendsSecret) allowSecret(frameUrl(await chooser.element().ownerFrame()), setting.environment)
    return await chooser.setFiles(loaded, wait.options)
  } finally {
    page.off("filechooser", onChooser)
  }
}

export const download = async (step: StepOf<"download">, context: StepContext): Promise<void> => {
  const { tabs, wait, setting, event, scope } = context
  if (step.target) {
    tabs.downloads.length = 0
    await click({ action: "click", target: step.target }, context)
  }
  const file = await wait.until(() => tabs.downloads.shift(), "No download began")
  tabs.teardown.add(() => file.cancel().then(() => file.delete()))
  const failure = await wait.limit(
    file.failure(),
    () => new StepFailed("timeout", `The download did not end ${wait.within}.`)
  )
  if (failure) throw new StepFailed("request", `The download failed: ${failure}.`)
  await setting.observer?.onDownload?.(file, event)
  const wrongName =
    step.fileName === undefined
      ? undefined
      : mismatch("The download's name", step.fileName, file.suggestedFilename(), "loose")
  if (wrongName) throw wrongName
  if (step.text === undefined && step.as === undefined) return
  const path = await file.path()
  if ((await stat(path)).size > maxBytes)
    throw new StepFailed("other", `The download is larger than ${maxSize}, so its text is not read.`)
  const text = new TextDecoder().decode(await readFile(path))
  const wrongText = step.text === undefined ? undefined : mismatch("The download's text", step.text, text, "loose")
  if (wrongText) throw wrongText
  if (step.as !== undefined) scope.store(step.as, text)
}
