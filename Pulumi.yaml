name: pulumi-kubeadm
description: kubeadm Kubernetes clusters, one per file in stacks/
runtime:
  name: nodejs
  options:
    # launch.js runs index.ts compiled, which starts faster than ts-node.
    typescript: false
main: launch.js
