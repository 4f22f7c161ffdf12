#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")/../support"
openstack/prepare.sh
aws/prepare.sh
