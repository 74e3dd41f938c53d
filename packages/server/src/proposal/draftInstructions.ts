import type { Step } from "@vera/core/steps"

const field = { label: "Coupon" }
const total = { testId: "total" }

const examples: ReadonlyArray<Step> = [
  { action: "goto", url: "/cart" },
  { action: "click", target: { role: "button", name: "Remove", within: { role: "row", hasText: "Tea" } } },
  { action: "hover", target: { text: "Account" } },
  { action: "fill", target: field, value: "SALE" },
  { action: "type", target: field, text: "SA" },
  { action: "press", target: field, key: "Enter" },
  { action: "select", target: { label: "Size" }, value: "Large" },
  { action: "check", target: { label: "Gift" } },
  { action: "uncheck", target: { label: "Gift" } },
  { action: "dialog", accept: true, note: "Comes before the step that opens a confirm() box" },
  { action: "viewport", width: 390, height: 800 },
  { action: "reload" },
  { action: "back" },
  { action: "expect", target: total, text: "$42.00" },
  { action: "expect", target: total, text: { contains: "42" } },
  { action: "expect", target: field, value: "" },
  { action: "expect", target: { role: "alert" }, visible: true },
  { action: "expect", target: { role: "button", name: "Pay" }, enabled: false },
  { action: "expect", target: { role: "row" }, count: 3 },
  { action: "expect", url: { contains: "/orders/" } }
]

const language = `The test is a short list of steps, of these forms only:
${examples.map((it) => JSON.stringify(it)).join("\n")}

Start with a goto. Steps wait by themselves. The user is already signed in where a role is given, so write no login.
Each line of a page starts with a target that finds exactly that element: copy those. For an element that appears only after an action, write the likeliest target by role and name, label or text.
A test must pass when it is run again: use {{unique}} in the name of anything that it creates, and delete nothing that it did not create. {{name}} gives a listed variable.
If the data is not enough for a true test, give no steps, and say what is missing.`

export const draftInstructions = {
  repro: `Write a browser test that reproduces the reported bug. It asserts the right behaviour, so it fails today at the step "failsAt", and passes once the bug is fixed. Every step before that one must pass today.\n\n${language}`,
  coverage: `Write one browser test for the goal or the rule. With neither, test what matters most on the pages and has no test yet. It must pass today, and fail if that behaviour breaks.\n\n${language}`
}
