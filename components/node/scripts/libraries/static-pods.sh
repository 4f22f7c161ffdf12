# shellcheck shell=bash
# Restarts the components of this control plane without clients noticing.
MANIFESTS=/etc/kubernetes/manifests
COMPONENTS=(etcd kube-apiserver kube-controller-manager kube-scheduler)
# Holds the manifests that last worked, for as long as others are on trial.
KNOWN_GOOD=$STATE/known-good-manifests

# Someone's own pod may run the same program, but not on the host's network and with kubeadm's files.
process_of() { pgrep --ns 1 --nslist net -f "^(/[^ ]*/)?$1 --.*=/etc/kubernetes/"; }
has_stopped() { ! process_of "$1" >/dev/null; }

is_healthy() {
  case $1 in
    etcd) etcd_is_healthy ;;
    kube-apiserver) local_curl -fk -o /dev/null https://127.0.0.1:6443/readyz ;;
    kube-controller-manager) local_curl -fk -o /dev/null https://127.0.0.1:10257/healthz ;;
    kube-scheduler) local_curl -fk -o /dev/null https://127.0.0.1:10259/healthz ;;
  esac
}

stop_components() {
  local component
  for component; do rm -f "$MANIFESTS/$component.yaml"; done
  for component; do await 120 has_stopped "$component" || { echo "$component did not stop."; return 1; }; done
}

await_components() {
  local component
  for component; do await 120 is_healthy "$component" || { echo "$component did not become healthy."; return 1; }; done
}

# start_components FOLDER COMPONENT...
start_components() {
  local component
  for component in "${@:2}"; do
    # The kubelet skips a name that starts with a dot, so it never reads half a file.
    cp "$1/$component.yaml" "$MANIFESTS/.draft" && mv "$MANIFESTS/.draft" "$MANIFESTS/$component.yaml"
    [[ $component == etcd ]] || continue
    # An API server that started before its etcd would exit, and wait out the kubelet's back-off.
    await 180 is_healthy etcd || { echo "etcd did not become healthy."; return 1; }
    # A newer etcd may have converted its data by now, so one that works is never rolled back.
    cp "$MANIFESTS/etcd.yaml" "$KNOWN_GOOD"
  done
  await_components "${@:2}"
}

# restart_from FOLDER COMPONENT...: the API server leaves the load balancer first if it or its etcd must stop.
restart_from() {
  local component restarting=()
  for component in "${COMPONENTS[@]}"; do
    if [[ " ${*:2} " == *" $component "* || ($component == kube-apiserver && " ${*:2} " == *" etcd "*) ]]; then
      restarting+=("$component")
    fi
  done
  [[ ${restarting[*]} != *kube-apiserver* ]] || stop_components kube-apiserver || return 1
  stop_components "${restarting[@]}" && ${WHILE_STOPPED:-true} && start_components "$1" "${restarting[@]}"
}

# differing FOLDER: the components whose running manifest is not the one in the folder.
differing() {
  local component
  for component in "${COMPONENTS[@]}"; do cmp -s {"$1","$MANIFESTS"}/"$component.yaml" || echo "$component"; done
}

# Returns to the manifests that last worked. After a crash in the middle of a restart, some may be missing.
roll_back() {
  [[ -d $KNOWN_GOOD ]] || return 0
  # shellcheck disable=SC2046
  restart_from "$KNOWN_GOOD" $(differing "$KNOWN_GOOD") && rm -r "$KNOWN_GOOD" && return
  # However far that got, the kubelet must be left with something to start.
  cp "$KNOWN_GOOD"/*.yaml "$MANIFESTS"
  return 1
}

# try_manifests FOLDER COMPONENT...: restarts these from the folder, and goes back if they do not become healthy.
try_manifests() {
  [[ " ${*:2} " != *" etcd "* ]] || demand_spare
  if [[ ! -d $KNOWN_GOOD ]]; then
    cp -aT "$MANIFESTS" "$KNOWN_GOOD.new"
    mv -T "$KNOWN_GOOD.new" "$KNOWN_GOOD"
  fi
  if ! restart_from "$@"; then
    control_plane_errors
    roll_back || fail "The previous settings do not work either."
    fail "The control plane has its previous settings again."
  fi
  rm -r "$KNOWN_GOOD"
}
