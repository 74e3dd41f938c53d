export const reportStyles = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1a1f29; --soft: #5b6472; --line: #dfe3e9;
  --passed: #18733a; --failed: #c22630; --warn: #8a5a00; --link: #1f58c7 }
@media (prefers-color-scheme: dark) { :root { --page: #101319; --card: #191d26; --ink: #e7eaf0; --soft: #9aa4b4;
  --line: #2c3340; --passed: #5fcf86; --failed: #ff8189; --warn: #e8b756; --link: #86b0ff } }
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif }
main { max-width: 1120px; margin: 0 auto; padding: 32px 20px 64px }
a { color: var(--link) }
h1 { margin: 4px 0; font-size: 26px; line-height: 1.3; overflow-wrap: anywhere }
h3 { margin: 0 0 8px; font-size: 12px; letter-spacing: .06em; text-transform: uppercase; color: var(--soft) }
p { margin: 4px 0; overflow-wrap: anywhere }
pre, code, ol { font: 13px/1.55 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace }
.soft, figcaption { color: var(--soft); font-size: 13px }
.passed { --tone: var(--passed) } .failed, .error { --tone: var(--failed) }
.flaky, .cancelled { --tone: var(--warn) } .skipped { --tone: var(--soft) }
.badge { color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, transparent); border-radius: 6px;
  padding: 2px 8px; font-size: 12px; font-weight: 650; text-transform: uppercase; letter-spacing: .03em }
.warning { color: var(--warn) }
nav { display: flex; flex-wrap: wrap; gap: 8px; margin: 20px 0 12px }
nav label { padding: 4px 12px; border: 1px solid var(--line); border-radius: 99px; background: var(--card); cursor: pointer }
nav b { color: var(--tone, inherit) }
nav input { position: absolute; opacity: 0 }
nav label:has(:checked) { border-color: var(--ink) }
nav label:has(:focus-visible), summary:focus-visible { outline: 2px solid var(--link); outline-offset: 1px }
${["passed", "failed", "flaky", "error", "cancelled", "skipped"]
  .map((status) => `main:has(#only-${status}:checked) .test:not(.${status})`)
  .join(", ")} { display: none }
.test { margin-top: 8px; background: var(--card); border: 1px solid var(--line); border-radius: 10px }
.test > summary, .test > header { display: grid; grid-template-columns: 92px 1fr auto 12px; gap: 12px; align-items: baseline;
  padding: 10px 16px; overflow-wrap: anywhere }
.test > summary { cursor: pointer }
.test > summary::after { content: "›"; color: var(--soft) }
.test[open] > summary::after { rotate: 90deg }
.test .badge { text-align: center }
.title { font-weight: 600; margin-right: 8px }
.body { display: grid; gap: 20px; padding: 16px; border-top: 1px solid var(--line) }
.attempt { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)); gap: 20px; align-items: start }
.attempt > pre { grid-column: 1 / -1 }
pre { margin: 0; padding: 12px 14px; white-space: pre-wrap; overflow-wrap: anywhere; border-radius: 8px;
  border-left: 3px solid var(--tone); background: color-mix(in srgb, var(--tone) 7%, transparent) }
ol { margin: 0; padding: 0; list-style: none; counter-reset: step }
li { display: flex; gap: 10px; padding: 4px 6px; border-bottom: 1px solid var(--line); overflow-wrap: anywhere }
li::before { counter-increment: step; content: counter(step); min-width: 2ch; text-align: right; color: var(--soft) }
li i { font-style: normal; color: var(--tone) }
li span { flex: 1 } li small { color: var(--soft); white-space: nowrap }
li.failed { color: var(--tone); font-weight: 600 }
.strip { display: grid; grid-template-columns: repeat(auto-fill, minmax(150px, 1fr)); gap: 0 10px; margin-top: 16px }
.strip p { grid-column: 1 / -1 }
figure { margin: 0 0 14px }
img, video { display: block; width: 100%; max-height: 520px; object-fit: contain; border: 1px solid var(--line); border-radius: 8px }
figure:focus img { position: fixed; inset: 0; z-index: 1; height: 100%; max-height: none; padding: 24px; background: var(--page); border: 0 }
figure[tabindex] { cursor: zoom-in } figure[tabindex]:focus { cursor: zoom-out; pointer-events: none }
`
