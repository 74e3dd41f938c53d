name: Tax is added
steps:
  - { action: goto, url: / }
  - { action: click, target: { role: button, name: Add tax } }
  - { action: expect, target: { role: status }, text: "120", timeoutMs: 1000 }
