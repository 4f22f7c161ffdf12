#!/usr/bin/env bash
set -euo pipefail
for cloud in openstack aws; do "$(dirname "$0")/../support/$cloud/prepare.sh"; done
