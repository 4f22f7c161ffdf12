name: pulumi-kubeadm
description: kubeadm Kubernetes clusters, one per file in stacks/
runtime:
  name: nodejs
  options:
    typescript: false
main: launch.js
