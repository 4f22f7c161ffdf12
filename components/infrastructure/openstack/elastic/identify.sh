#!/bin/bash
# The scaler fills in the blanks. A server's ID is not known until it exists, so that comes from cloud-init.
set -euo pipefail
id=$(</var/lib/cloud/data/instance-id)
[[ $id =~ ^[-0-9a-f]{36}$ ]] || { echo "cloud-init's instance ID, $id, is not Nova's. Its datasource must be ConfigDrive or OpenStack." >&2; exit 1; }
printf '%s\n' @NOVA_NODE_NAME@ @NOVA_ADDRESS@ "openstack:///$id" @NOVA_JOIN_TOKEN@
