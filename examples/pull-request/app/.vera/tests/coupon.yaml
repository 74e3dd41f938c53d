name: A coupon takes off ten
steps:
  - { action: goto, url: / }
  - { action: click, target: { role: button, name: Use coupon } }
  - { action: expect, target: { role: status }, text: "90", timeoutMs: 1000 }
