import type { Locator, Page } from "@playwright/test"

export class CataloguePage {
  readonly cards: Locator

  constructor(private readonly page: Page) {
    this.cards = page.getByTestId("product-card")
  }

  async open() {
    await this.page.goto("/")
  }

  async search(query: string) {
    await this.page.getByLabel("Search").fill(query)
  }
}
