import type { Artifact, Failure } from "@vera/core/steps"
import { Download, ExternalLink, ImageOff } from "lucide-react"
import { useState } from "react"
import { localAddress, useAddressWith, useParam } from "../shell/Navigation.tsx"
import { Badge } from "../ui/Badge.tsx"
import { LinkButton } from "../ui/Button.tsx"
import { Empty } from "../ui/Empty.tsx"
import { Table } from "../ui/Table.tsx"
import { Tabs } from "../ui/Tabs.tsx"

type Symptoms = Pick<Failure, "pageErrors" | "failedRequests"> & Partial<Pick<Failure, "consoleErrors">>

const addressOf = ({ path }: Artifact) => localAddress(path)

const Media = ({ artifact, alt }: { artifact: Artifact; alt: string }) => {
  const src = addressOf(artifact)
  const [lost, setLost] = useState<string>()
  if (lost === src)
    return (
      <Empty icon={ImageOff} title="This file cannot be shown">
        It has expired, was never sent, or is of a kind that this browser lacks.
      </Empty>
    )
  return artifact.kind === "video" ? (
    <video className="media" src={src} aria-label={alt} controls muted onError={() => setLost(src)} />
  ) : (
    <a href={src} target="_blank" rel="noreferrer">
      <img className="media" src={src} alt={alt} onError={() => setLost(src)} />
    </a>
  )
}

const linesOf = ({ pageErrors, consoleErrors = [], failedRequests }: Symptoms) =>
  [
    ...pageErrors.map((text) => ({ kind: "Page error", text })),
    ...consoleErrors.map((text) => ({ kind: "Console", text })),
    ...failedRequests.map(({ method, url, outcome }) => ({ kind: "Network", text: `${method} ${url} → ${outcome}` }))
  ].map((line, at) => ({ ...line, key: `${at}` }))

/** A step that touches no page has no picture, so it shows the page as the step before left it. */
const picturesAt = (artifacts: ReadonlyArray<Artifact>, step: number) => {
  const all = artifacts.filter(({ kind }) => kind === "screenshot")
  const latest = Math.max(-1, ...all.map((it) => (it.step !== undefined && it.step <= step ? it.step : -1)))
  return all.filter((it) => (it.step ?? -1) === latest)
}

export const Evidence = (props: {
  artifacts: ReadonlyArray<Artifact>
  step: number
  symptoms: Symptoms | undefined
  isPending: boolean
}) => {
  const { artifacts, step, symptoms } = props
  const addressWith = useAddressWith()
  const [view = "screenshot"] = useParam("view", ["video", "errors", "files"])
  const [pictures, errors] = [picturesAt(artifacts, step), symptoms ? linesOf(symptoms) : []]
  const [videos, traces] = [
    artifacts.filter(({ kind }) => kind === "video"),
    artifacts.filter(({ kind }) => kind === "trace")
  ]
  const tab = (name: typeof view, label: string, size = 0) => ({
    label,
    href: addressWith("view", name),
    isCurrent: view === name,
    badge: size > 0 && <Badge>{size}</Badge>
  })
  const none = (title: string) => (
    <Empty icon={ImageOff} title={props.isPending ? "Evidence comes when the run ends" : title}>
      {!props.isPending &&
        artifacts.length === 0 &&
        "A test that runs alone keeps all its evidence. In a suite, only failures do."}
    </Empty>
  )
  return (
    <section className="evidence" aria-label="Evidence">
      <div className="evidence-head">
        <Tabs
          label="Evidence"
          isReplacing
          tabs={[
            tab("screenshot", "Screenshot"),
            tab("video", "Video"),
            tab("errors", "Errors", errors.length),
            tab("files", "Files")
          ]}
        />
        {/* The viewer needs a service worker, which only https and localhost have. */}
        {traces.map((trace, at) => (
          <LinkButton
            key={trace.name}
            {...(isSecureContext
              ? {
                  icon: ExternalLink,
                  target: "_blank",
                  rel: "noreferrer",
                  href: `/trace-viewer/index.html?${new URLSearchParams({ trace: location.origin + addressOf(trace) })}`
                }
              : { icon: Download, download: "", href: addressOf(trace) })}
          >
            {isSecureContext ? "Open" : "Download"} trace {traces.length > 1 && at + 1}
          </LinkButton>
        ))}
      </div>
      {view === "screenshot" &&
        (pictures.length === 0
          ? none("No screenshot")
          : pictures.map((it) => (
              <Media
                key={it.name}
                artifact={it}
                alt={it.step === undefined ? it.name : `The page after step ${it.step + 1}`}
              />
            )))}
      {view === "video" &&
        (videos.length === 0
          ? none("No video")
          : videos.map((it) => <Media key={it.name} artifact={it} alt="Video of the run" />))}
      {view === "errors" && (
        <Table
          label="Console and network errors"
          items={errors}
          keyOf={({ key }) => key}
          columns={[
            { header: "From", cell: ({ kind }) => kind },
            { header: "Error", kind: "main", cell: ({ text }) => <pre>{text}</pre> }
          ]}
          empty={
            <Empty title={symptoms ? "No console or network error" : "Errors are listed for failures"}>
              The trace has the whole console, and every request.
            </Empty>
          }
        />
      )}
      {view === "files" && (
        <Table
          label="Files"
          items={artifacts}
          keyOf={({ name }) => name}
          columns={[
            {
              header: "Name",
              kind: "main",
              cell: (it) => (
                <a href={addressOf(it)} download>
                  {it.name}
                </a>
              )
            },
            { header: "Kind", cell: ({ kind }) => kind }
          ]}
          empty={none("No files")}
        />
      )}
    </section>
  )
}
