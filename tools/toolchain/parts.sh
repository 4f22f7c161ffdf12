# shellcheck shell=bash disable=SC2154
# Builds parts into the cache. Each tools/parts/NAME.sh sets `sources` (paths under tools/) and `needs` (programs),
# and defines `build`, which fills the empty directory it starts in.

fail() {
  echo "toolchain: $*" >&2
  exit 1
}

copy_atomically() {
  cp "$1" "$2.$$"
  mv "$2.$$" "$2"
}

# Reads a part's recipe, and sets `built` to its place in the cache.
load_part() {
  # shellcheck source=/dev/null
  source "$tools/parts/$1.sh"
  built=$cache/parts/$1-$(hash_sources "parts/$1.sh" toolchain/steps.sh "${sources[@]}")
}

build_part() (
  part=$1
  load_part "$part"
  [[ -d $built ]] && return

  for program in "${needs[@]}"; do
    command -v "$program" >/dev/null ||
      fail "building $part needs $program on the PATH. Install it, or install the Pulumi CLI, which replaces this toolchain."
  done

  exec {lock}>"$built.lock"
  if ! flock --nonblock "$lock"; then
    echo "toolchain: waiting for another process that is building $part" >&2
    flock "$lock"
  fi
  [[ -d $built ]] && return

  rm -rf "$built.partial"
  mkdir "$built.partial"
  cd "$built.partial" || exit
  # shellcheck source=SCRIPTDIR/steps.sh
  source "$tools/toolchain/steps.sh"
  echo "toolchain: building $part, once for this machine" >&2
  SECONDS=0
  build >&2
  mv "$built.partial" "$built"
  echo "toolchain: built $part in $SECONDS s" >&2
)

link_part_if_built() (
  load_part "$1"
  if [[ -d $built ]]; then
    ln -sfn "$built" "$toolchain/parts/$1"
  fi
)
