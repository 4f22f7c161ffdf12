#!/bin/bash
# run.sh STEP...: runs the steps of the bundle that holds this file, then deletes the bundle.
# Each step is safe to run twice. Steps write to the log only, so they finish even if the caller has gone.
set -euo pipefail
cd "$(dirname "$0")"
export BUNDLE=$PWD LC_ALL=C PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
trap 'rm -rf "$BUNDLE"' EXIT
log=/var/log/pulumi-kubeadm.log
limit=1800

# An interrupted run may have left a step running.
exec 9>/run/pulumi-kubeadm.lock
flock -w $limit 9 || { echo "an earlier step is still running; see $log" >&2; exit 1; }

(umask 077; touch "$log" report)
umask 022
for step; do
  echo "--- $(date -u +%FT%TZ) $step" >>"$log"
  start=$(stat -c %s "$log")
  status=0
  timeout $limit bash -euo pipefail -c ". ./values.sh; . ./lib.sh; . ./libraries.sh; . ./steps/$step.sh" </dev/null >>"$log" 2>&1 9>&- ||
    status=$?
  if ((status != 0)); then
    ((status == 124)) && outcome="took over $limit s" || outcome=failed
    echo "step \"$step\" $outcome. The end of $log:" >&2
    tail -c "+$((start + 1))" "$log" | tail -n 40 | tail -c 16000 >&2
    exit 1
  fi
done
cat report
