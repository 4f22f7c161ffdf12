# shellcheck shell=bash
# Stores the settings where later joins and upgrades read them, and drops the files that they no longer name.
kubeadm init phase upload-config kubeadm --config "$STAGED/etc/kubernetes/kubeadm.yaml"
for file in /etc/kubernetes/config/*/*; do
  [[ -e $STAGED$file ]] || rm "$file"
done
