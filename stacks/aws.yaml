# yaml-language-server: $schema=stack.schema.json
# A cluster on EC2. docs/aws.md explains it.
kubernetesVersion: 1.36.5
infrastructure:
  aws:
    region: eu-west-1
    allowedCidrs: [203.0.113.0/24] # put your own addresses here
controlPlane:
  count: 3
  size: m7i.large
pools:
  general:
    count: 2
    size: m7i.large
  batch:
    autoscale: { min: 0, max: 10 }
    size: c7i.xlarge
