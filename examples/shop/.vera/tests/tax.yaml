name: The cart shows tax
tags: [smoke]
rules: [tax-shown]
steps:
  - action: use
    group: open-cart-with
  - action: expect
    target: { testId: tax }
    text: $0.96
