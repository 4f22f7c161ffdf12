# shellcheck shell=bash
# Helpers for every step.
STATE=/var/lib/pulumi-kubeadm
STAGED=$BUNDLE/files
[[ -d $STATE ]] || install -d -m 700 "$STATE"
for setting in ${PROXY_ENVIRONMENT[@]+"${PROXY_ENVIRONMENT[@]}"}; do export "${setting?}"; done

fail() { echo "$*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }
# A container shares its kernel, whose modules and swap are not ours to change.
in_container() { [[ -e /run/systemd/container ]]; }

# Gives a line to the caller.
report() { echo "$*" >>"$BUNDLE/report"; }

# remember PATH...: on a host that is to be given back, notes how each file was before its first change.
remember() {
  local path missing
  [[ -d $STATE/originals ]] || return 0
  for path; do
    if grep -qsxF -- "$path" "$STATE/touched"; then continue; fi
    if [[ -e $path || -L $path ]]; then cp -a --parents -- "$path" "$STATE/originals"; fi
    missing=${path%/*}
    while [[ $missing && ! -e $missing ]]; do
      echo "$missing" >>"$STATE/new-folders"
      missing=${missing%/*}
    done
    echo "$path" >>"$STATE/touched"
  done
}

# write PATH [MODE] <CONTENT: replaces a file at once, and only if it differs. Then `changed` says whether it did.
CHANGED=
write() {
  local draft=$BUNDLE/draft
  cat >"$draft"
  if ! cmp -s "$draft" "$1"; then
    remember "$1"
    install -D -m "${2:-644}" "$draft" "$1.new"
    mv -fT "$1.new" "$1"
    CHANGED=yes
  fi
}
changed() { [[ $CHANGED ]] && CHANGED=; }

# place PATH...: installs the staged files at or under these paths.
place() {
  local path mode file
  for path; do
    [[ -e $STAGED$path ]] || continue
    while read -r mode file; do
      write "${file#"$STAGED"}" "$mode" <"$file"
    done < <(find "$STAGED$path" -type f -printf '%m %p\n')
  done
}

install_packages() {
  (($# > 0)) || return 0
  # cloud-init may still be writing the package sources.
  if [[ -d /run/cloud-init ]]; then timeout 600 cloud-init status --wait >/dev/null || true; fi
  if has apt-get; then
    apt_patiently update
    apt_patiently install -y --no-install-recommends -o Dpkg::Options::=--force-confold "$@"
  elif has dnf; then
    dnf install -y "$@"
  else
    fail "Cannot install $*: this system has neither apt-get nor dnf."
  fi
}

# A fresh machine's updater can hold either of apt's locks for minutes.
apt_patiently() {
  local output deadline=$((SECONDS + 600))
  until output=$(DEBIAN_FRONTEND=noninteractive apt-get -q "$@" 2>&1); do
    [[ $output == *"Could not get lock"* && $SECONDS -lt $deadline ]] || fail "$output"
    sleep 2
  done
  echo "$output"
}

# ensure_programs NAME...: installs the packages of those that are missing.
ensure_programs() {
  local program missing=()
  for program; do has "$program" || missing+=("$program"); done
  install_packages "${missing[@]}"
}

reload_sshd() { systemctl try-reload-or-restart ssh.service 2>/dev/null || systemctl try-reload-or-restart sshd.service; }

# Makes the staged Kubernetes version the one that runs.
activate_kubernetes() { ln -sf -t /usr/local/bin "/opt/kubernetes/$KUBERNETES_VERSION"/kube{adm,let,ctl}; }

kubelet_errors() { journalctl -n 200 -o cat -u kubelet.service | grep -E '^(E|panic)' | tail -n 5 || true; }

# Prints why the containers of the control plane exited, if any did.
control_plane_errors() {
  grep -shE ' stderr F (Error|flag provided|.*"command failed"|.*"level":"fatal")' \
    /var/log/pods/kube-system_{kube-,etcd}*/*/*.log | sort | tail -n 5 | cut -d ' ' -f 4- | uniq || true
}
