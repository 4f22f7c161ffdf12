# yaml-language-server: $schema=stack.schema.json
# Like prod, at less cost.
extends: shared/aws.yaml
infrastructure:
  aws:
    nodeCidr: 10.20.0.0/16
    natGateways: single
pools:
  general:
    count: 2
