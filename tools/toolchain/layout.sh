# shellcheck shell=bash disable=SC2034,SC2154
# Where the toolchain of the checkout in $tools lives. Read on every call of tools/pulumi, so it must stay quick.

read -ra default_parts <<<"${PULUMI_KUBEADM_PARTS:-engine nodejs tls kubernetes}"
cache=${XDG_CACHE_HOME:-$HOME/.cache}/pulumi-kubeadm

# Prints a key for the files at or under the given paths of tools/, the same in every checkout.
hash_sources() (
  cd "$tools" || exit
  export LC_ALL=C
  shopt -s globstar
  files=()
  for path; do
    for file in "$path" "$path"/**; do
      [[ -f $file ]] && files+=("$file")
    done
  done
  digest=$(sha256sum "${files[@]}" | sha256sum)
  echo "${digest:0:16}"
)

toolchain=$cache/toolchains/$(hash_sources go parts toolchain)
