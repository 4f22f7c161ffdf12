# yaml-language-server: $schema=stack.schema.json
# Three zones, each with a control plane, a NAT gateway and two workers. It cannot be deleted, but can scale in.
extends: shared/aws.yaml
protect: true
infrastructure:
  aws:
    nodeCidr: 10.30.0.0/16
pools:
  general:
    count: 6
    size: m7i.xlarge
