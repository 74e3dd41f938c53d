name: The member sees their account
steps:
  - action: goto
    url: /account
  - action: expect
    target: { role: button, name: Sign out }
    visible: true
