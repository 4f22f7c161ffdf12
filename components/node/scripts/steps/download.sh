# shellcheck shell=bash
# Fetches the programs that the image lacks, all at once. A new Kubernetes version is staged beside the running one.
case $(uname -m) in
  x86_64) architecture=amd64 ;;
  aarch64) architecture=arm64 ;;
  *) fail "Nodes must be amd64 or arm64, and this machine is $(uname -m)." ;;
esac
ensure_programs curl gzip iptables openssl

folder=$STATE/downloads
rm -rf "$folder"
mkdir "$folder"
trap 'rm -rf "$folder"' EXIT

# fetch NAME: downloads URLS_NAME to $folder/NAME and checks it against its published checksum.
fetch() {
  local -n urls=URLS_$1
  local file=${urls[0]//@ARCH@/$architecture} checksums=${urls[1]//@ARCH@/$architecture}
  get "$checksums" "$folder/$1.sha256"
  get "$file" "$folder/$1"
  grep -qi "^$(sha256sum <"$folder/$1" | cut -c -64)" "$folder/$1.sha256" || fail "$file does not match $checksums."
}
get() {
  curl --fail --silent --show-error --location --globoff --retry 5 --connect-timeout 20 \
    --speed-limit 1000 --speed-time 60 --output "$2" --config - <<<"url = $1" || fail "Could not download $1."
}

# put FILE PATH: a program is in place whole or not at all.
put() {
  remember "$2"
  install -D -m 755 "$1" "$2.new"
  mv -f "$2.new" "$2"
}

# wanted PROGRAM PINNED_VERSION: not every build knows its own version, so what was installed here is noted too.
wanted() {
  has "$1" || return 0
  [[ $2 && $(cat "$STATE/version-${1##*/}" 2>/dev/null) != "$2" && " $("$1" --version 2>&1) " != *[\ v]"$2"[!0-9]* ]]
}

kubernetes_program() {
  local path=/opt/kubernetes/$KUBERNETES_VERSION/$1
  [[ ! -x $path ]] || return 0
  fetch "$1"
  put "$folder/$1" "$path"
}

containerd_programs() {
  wanted containerd "$PINNED_CONTAINERD" || return 0
  fetch containerd
  tar -xzf "$folder/containerd" -C "$folder" bin
  touch "$STATE/containerd-stale"
  for program in containerd-shim-runc-v2 ctr containerd; do put "$folder/bin/$program" "/usr/local/bin/$program"; done
  echo "$PINNED_CONTAINERD" >"$STATE/version-containerd"
}

runc_program() {
  wanted runc "$PINNED_RUNC" || return 0
  fetch runc
  put "$folder/runc" /usr/local/sbin/runc
  echo "$PINNED_RUNC" >"$STATE/version-runc"
}

cni_plugins() {
  wanted /opt/cni/bin/portmap "$PINNED_CNI_PLUGINS" || return 0
  fetch cniPlugins
  mkdir "$folder/cni"
  tar -xzf "$folder/cniPlugins" -C "$folder/cni"
  mv "$folder/cni/portmap" "$folder"
  for plugin in "$folder"/cni/* "$folder/portmap"; do put "$plugin" "/opt/cni/bin/${plugin##*/}"; done
  echo "$PINNED_CNI_PLUGINS" >"$STATE/version-portmap"
}

# Only a client that this step installed is ever removed.
helm_client() {
  local program=/usr/local/bin/helm installed=$STATE/helm-version
  local bash=/usr/local/share/bash-completion/completions/helm zsh=/usr/local/share/zsh/site-functions/_helm
  if [[ ! $HELM_VERSION ]]; then
    [[ ! -e $installed ]] || rm -f "$program" "$bash" "$zsh" "$installed"
  elif ! grep -qsxF "$HELM_VERSION" "$installed"; then
    fetch helm
    tar -xzf "$folder/helm" -C "$folder" "linux-$architecture/helm"
    put "$folder/linux-$architecture/helm" "$program"
    "$program" completion bash >"$folder/helm.bash"
    "$program" completion zsh >"$folder/helm.zsh"
    put "$folder/helm.bash" "$bash"
    put "$folder/helm.zsh" "$zsh"
    echo "$HELM_VERSION" >"$installed"
  fi
}

jobs=()
for job in "kubernetes_program "kube{adm,let,ctl} containerd_programs runc_program cni_plugins helm_client; do
  $job &
  jobs+=($!)
done
status=0
for job in "${jobs[@]}"; do wait "$job" || status=1; done
((status == 0))
