# shellcheck shell=bash
# Anyone who can read this machine's user-data knows the host key that came in it.
key=/etc/ssh/ssh_host_ecdsa_key
if [[ ! -e $STATE/boot-key-retired ]]; then
  rm -f "$key" "$key.pub"
  ssh-keygen -q -t ecdsa -N '' -C '' -f "$key"
  reload_sshd
  touch "$STATE/boot-key-retired"
fi
