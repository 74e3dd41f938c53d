import type { StepTest } from "@vera/core/steps"
import type { PromiseApiClient } from "@vera/sdk/api"

/** It waits for the page, so the step that a deploy breaks can give up soon without failing on a slow machine. */
const openProduct = [
  { action: "goto", url: "/products/house-blend" },
  { action: "expect", target: { role: "heading", name: "House Blend" }, visible: true, timeoutMs: 25_000 }
] as const

/** Step tests that pass on the shop, and deploys for `serveApp` that each break one. */
export const shopTests = {
  price: {
    name: "A product shows its price",
    tags: ["smoke"],
    steps: [...openProduct, { action: "expect", target: { testId: "price" }, text: { contains: "$" }, timeoutMs: 1000 }]
  },
  add: {
    name: "Adding a product fills the cart",
    tags: ["smoke", "cart"],
    steps: [
      ...openProduct,
      { action: "click", target: { role: "button", name: "Add to cart" }, timeoutMs: 3000 },
      { action: "expect", target: { testId: "cart-count" }, text: "1" }
    ]
  },
  search: {
    name: "Search narrows the catalogue",
    tags: ["catalogue"],
    steps: [
      { action: "goto", url: "/" },
      { action: "fill", target: { label: "Search" }, value: "kettle" },
      { action: "expect", target: { testId: "product-card" }, count: 1 }
    ]
  }
} satisfies Record<string, StepTest>

export const deploys = {
  renamedPrice: { '"data-testid":"price"': '"data-testid":"unit-price"' },
  rewordedButton: { "Add to cart": "Add to basket" },
  /** Every page has the header. */
  renamedLogo: { '"data-testid":"logo"': '"data-testid":"brand-mark"' }
}

/** A run once it has ended. */
export const endOf = async (api: PromiseApiClient, { id: runId }: { id: string }) => {
  for (;;) {
    const run = await api.runs.wait({ runId })
    if (run.finishedAt) return run
  }
}

export const scan = async (api: PromiseApiClient, projectId: string) => {
  const { id: scanId } = await api.radar.scan({ projectId })
  while (!(await api.radar.wait({ scanId })).finishedAt);
}
