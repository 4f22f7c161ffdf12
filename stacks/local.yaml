# yaml-language-server: $schema=stack.schema.json
# A cluster in Linux namespaces on this machine. `npm start` brings it up.
kubernetesVersion: 1.34.3
infrastructure:
  local: {}
controlPlane:
  count: 1
pools:
  general:
    count: 2
