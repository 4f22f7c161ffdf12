#!/usr/bin/env bash
# host-packages.sh [PACKAGE...]: installs those that local hosts need, and any others named, if they are missing.
# Without root or apt it does nothing, and LocalInfrastructure then says what is missing.
set -euo pipefail
[[ $EUID == 0 ]] && command -v apt-get >/dev/null || exit 0

missing=()
for package in debian-archive-keyring haproxy iproute2 mmdebstrap "$@"; do
  [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

echo "Installing ${missing[*]}" >&2
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
