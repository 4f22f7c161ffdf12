#!/usr/bin/env bash
# Destroys the `local` stack. Arguments go to `pulumi destroy`.
set -euo pipefail
# shellcheck source=SCRIPTDIR/local-stack.sh
source "$(dirname "$0")/local-stack.sh"

tools/pulumi stack select --create local
tools/pulumi destroy --yes --skip-preview "$@"
rm -f .local/kubeconfig
