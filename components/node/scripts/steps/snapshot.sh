# shellcheck shell=bash
# A member that is down has nothing to give, and the change that follows may be its repair.
if etcd_is_healthy; then take_snapshot; fi
