name: The member pays
tags: [mutating]
steps:
  - action: use
    group: open-cart-with
    with: { product: stoneware-mug }
  - action: click
    target: { role: link, name: Check out }
  - action: fill
    target: { label: Delivery address }
    value: 2 Crema Lane
  - action: click
    target: { role: button, name: Pay }
  - action: expect
    url: /orders
    target: { testId: order, nth: 0 }
    text: { contains: 1 × Stoneware Mug }
