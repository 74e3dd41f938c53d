// Notes when a run's first test starts, and when a test first sends a page anywhere.
const { appendFileSync } = require("node:fs")

const note = (name) => appendFileSync(process.env.BENCH_TIMES, `${name} ${Date.now()}\n`)

module.exports = class {
  onTestBegin() {
    note("test")
  }

  onStepBegin(_test, _result, { title }) {
    if (/^(page\.goto|Navigate)/.test(title)) note("page")
  }
}
