#!/usr/bin/env bash
# Installs the package as users do, into two new programs outside the checkout. The git URL gives the last commit.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../../.." && pwd)
folder=${XDG_CACHE_HOME:-~/.cache}/pulumi-kubeadm/package-test
rm -rf "$folder"
mkdir -p "$folder"/{packed,cloned,node}
# ssh2's optional native part is built against this Node.js's own headers, rather than downloaded ones.
npm_config_nodedir=$(node -p 'path.dirname(path.dirname(process.execPath))')
export npm_config_nodedir npm_config_audit=false npm_config_fund=false

# What `pulumi new typescript` makes, on this machine's Node.js.
cd "$checkout"
npm pack --silent --pack-destination "$folder"
cd "$folder/packed"
echo '{ "name": "packed", "main": "index.ts" }' >package.json
npm install "$folder"/pulumi-kubeadm-*.tgz typescript@5 @types/node@20

# An ES module, on Node.js 24 and the newest SDK.
cd "$folder/node"
echo '{}' >package.json
npm install node@24
export PATH=$folder/node/node_modules/node/bin:$PATH
cd "$folder/cloned"
echo '{ "name": "cloned", "type": "module", "main": "index.js" }' >package.json
npm install @pulumi/pulumi@latest "git+file://$checkout#$(git -C "$checkout" rev-parse HEAD)"
