# shellcheck shell=bash
# Settings of the `local` stack, whose state stays in .local/ whatever backend you are logged in to.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
install -d -m 700 .local
[[ -s .local/passphrase ]] || (umask 077 && head -c 24 /dev/urandom | base64 >.local/passphrase)
unset PULUMI_CONFIG_PASSPHRASE
export PULUMI_BACKEND_URL=file://$PWD/.local PULUMI_CONFIG_PASSPHRASE_FILE=$PWD/.local/passphrase PULUMI_STACK=local
