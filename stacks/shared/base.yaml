# yaml-language-server: $schema=../stack.schema.json
# What dev, staging and prod have in common. To try a change on one of them first, set the key in its own file.
kubernetesVersion: 1.36.5
nodes:
  adminUser:
    sshKeys: [] # of the people who may log in; give them to the infrastructure's bastion.adminUser too
pools:
  general:
    labels:
      tier: general
