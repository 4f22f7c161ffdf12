# yaml-language-server: $schema=stack.schema.json
# A cluster on OpenStack. docs/openstack.md says what to put here, and how to log in.
kubernetesVersion: 1.36.5
infrastructure:
  openstack:
    externalNetwork: public
    image: Ubuntu 24.04
    # Who reaches the API and SSH. Put the address from which you run Pulumi here.
    allowedCidrs: [203.0.113.0/24]
    # If your cloud's DHCP gives no resolver, name yours.
    # dnsServers: [203.0.113.53]
    bastion:
      size: m1.small
controlPlane:
  count: 3
  size: m1.medium
pools:
  general:
    count: 3
    size: m1.large
