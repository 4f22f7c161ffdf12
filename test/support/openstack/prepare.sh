#!/usr/bin/env bash
# Readies what a scenario needs for `Cloud`: the services and the OpenStack plugin.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
"$here/cloud.sh" prepare
command -v pulumi >/dev/null || "$here/../../../tools/install" openstack
