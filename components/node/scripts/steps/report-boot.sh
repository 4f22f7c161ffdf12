# shellcheck shell=bash
# Reports a value that is new after each boot, once the node's services run.
systemctl is-active -q containerd.service
report "$(systemctl show --value --property InvocationID containerd.service)"
