#!/usr/bin/env bash
# Also fills an apt cache from which the hosts, which reach no mirror, install keepalived.
set -euo pipefail
cd "$(dirname "$0")/../../.."
test/support/openstack/prepare.sh

archive=${XDG_CACHE_HOME:-$HOME/.cache}/pulumi-kubeadm/test-openstack/keepalived.tar
[[ ! -e $archive ]] || exit 0
node tools/compile.js
host=$(node -e 'require("./dist/components/infrastructure/local/hosts").ensureImage().then(({ root }) => console.log(root))')
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir -p "$work"/var/{lib/apt/lists,cache/apt/archives}/partial
apt=(apt-get -qq -o "Dir::Etc::sourcelist=$host/etc/apt/sources.list" -o Dir::Etc::sourceparts=-
  -o "Dir::State::status=$host/var/lib/dpkg/status" -o "Dir::State::lists=$work/var/lib/apt/lists"
  -o "Dir::Cache=$work/var/cache/apt" -o APT::Sandbox::User=root -o Acquire::GzipIndexes=false)
"${apt[@]}" update
"${apt[@]}" install --download-only --no-install-recommends keepalived
tar -C "$work" -cf "$archive.partial" var/lib/apt/lists var/cache/apt/archives
mv "$archive.partial" "$archive"
