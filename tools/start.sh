#!/usr/bin/env bash
# Brings up the `local` stack and says how to use it. Arguments go to `pulumi up`.
set -euo pipefail
# shellcheck source=SCRIPTDIR/local-stack.sh
source "$(dirname "$0")/local-stack.sh"

tools/host-packages.sh
node tools/compile.js
# First, so that a machine that cannot run hosts is told before anything is built.
node dist/components/infrastructure/local/image/prebuild.js
tools/pulumi stack select --create local
tools/pulumi up --yes --skip-preview "$@"

export KUBECONFIG=$PWD/.local/kubeconfig
(umask 077 && tools/pulumi stack output kubeconfig --show-secrets >"$KUBECONFIG")
mkdir -p .local/bin
kubectl=$(node -p 'const { hostImage, KUBERNETES_VERSIONS } = require("./dist/components/infrastructure/local/hosts");
  hostImage().binary("kubectl", KUBERNETES_VERSIONS.at(-1))')
ln -sf "$kubectl" .local/bin/kubectl
.local/bin/kubectl --cache-dir .local/cache get nodes -o wide

cat <<END

To use the cluster:
  export KUBECONFIG=$(printf %q "$KUBECONFIG") PATH=$(printf %q "$PWD/.local/bin"):\$PATH
  kubectl get pods --all-namespaces

To change it, edit stacks/local.yaml and run npm start again. npm stop removes it.
END
