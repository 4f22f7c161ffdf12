# yaml-language-server: $schema=../stack.schema.json
# What staging and prod have in common, so that one is a fair rehearsal for the other.
extends: base.yaml
infrastructure:
  aws:
    region: eu-west-1
    allowedCidrs: [203.0.113.0/24] # put in the addresses of your office and your CI runners
    size: m7i.large
controlPlane:
  count: 3
