# yaml-language-server: $schema=stack.schema.json
# A small cluster on OpenStack.
extends: shared/base.yaml
infrastructure:
  openstack:
    externalNetwork: public
    image: Ubuntu 24.04
    allowedCidrs: [203.0.113.0/24] # put in the addresses of your office and your CI runners
controlPlane:
  size: m1.medium
pools:
  general:
    count: 2
    size: m1.medium
