# yaml-language-server: $schema=stack.schema.json
# A cluster on machines that exist already. docs/ssh.md says what they need.
# Put in your own addresses and host keys. Each key is in /etc/ssh/ssh_host_ed25519_key.pub on its machine.
kubernetesVersion: 1.36.5
infrastructure:
  ssh:
    # Your SSH agent logs in. To use a key from the stack's config, add: privateKey: { $secret: sshKey }
    user: ubuntu
    bastion:
      host: bastion.example.org
      hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample0
    # Your load balancer for port 6443 of the control planes.
    endpoint:
      host: k8s.example.org
    hosts:
      control-plane-1:
        address: 192.0.2.11
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample1
      control-plane-2:
        address: 192.0.2.12
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample2
      control-plane-3:
        address: 192.0.2.13
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample3
      general-1:
        address: 192.0.2.21
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample4
      general-2:
        address: 192.0.2.22
        hostKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample5
controlPlane:
  count: 3
pools:
  general:
    count: 2
