# shellcheck shell=bash
# Reports a host key that has never left this machine.
key=/etc/ssh/ssh_host_ed25519_key
if [[ ! -s $key.pub ]]; then
  rm -f "$key"
  ssh-keygen -q -t ed25519 -N '' -C '' -f "$key"
  reload_sshd
fi
report "$(cut -d ' ' -f 1,2 "$key.pub")"
