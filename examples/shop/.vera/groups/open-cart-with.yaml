params: { product: house-blend }
steps:
  - action: goto
    url: /products/{{product}}
  - action: click
    target: { role: button, name: Add to cart }
  - action: click
    target: { role: link, name: Cart }
