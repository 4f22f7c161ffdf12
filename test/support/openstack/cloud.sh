#!/usr/bin/env bash
# Real OpenStack services from Debian 13, with fake drivers and so no data plane.
#
#   cloud.sh prepare       installs them and sets them up, once for this machine. Needs the network.
#   cloud.sh run FOLDER    runs a copy in FOLDER and in this network namespace until it is killed
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/pulumi-kubeadm/test-openstack
packages=(python3-{keystone,glance,placement,neutron,nova,octavia,cinder,openstacksdk,pymysql}
  mariadb-server rabbitmq-server uwsgi-core uwsgi-plugin-python3 iproute2 curl)
root=$cache/root-$(sha256sum <<<"${packages[*]}" | head -c 16)
seeded=$cache/state-$(cd "$here/services" && find . -type f | LC_ALL=C sort | xargs cat | sha256sum | head -c 16)

install_root() {
  # The api-paste.ini files are only in packages that would also configure the services, so those are just unpacked.
  # shellcheck disable=SC2016
  local unpack='cd "$1/tmp" && APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get download nova-common neutron-common glance-common cinder-common &&
    for deb in *.deb; do dpkg -x "$deb" "$1/opt/common" && rm "$deb"; done'
  unshare --mount mmdebstrap --quiet --mode=root --variant=apt --include="${packages[*]}" --dpkgopt=force-unsafe-io \
    --dpkgopt=path-exclude=/usr/share/{doc,man}/\* --customize-hook="$unpack" \
    trixie "$1" "deb http://deb.debian.org/debian trixie main"
  mkdir "$1"/{state,recipe}
}

# shellcheck disable=SC2016
boot='cd "$1"
  ip link set lo up
  ip address replace 192.0.2.10/32 dev lo
  mount --bind "$2" state
  mount --bind -o ro "$3" recipe
  mount -t proc proc proc
  for folder in run tmp dev/shm; do mount -t tmpfs tmpfs $folder; done
  exec chroot . bash /recipe/init.sh "${@:4}"'
contained=(env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/state LANG=C.UTF-8 unshare --pid --mount --ipc --uts --kill-child)

seed() {
  mkdir "$1"
  "${contained[@]}" --net bash -ec "$boot" - "$root" "$1" "$here/services" --once >/dev/null ||
    { echo "OpenStack did not start: see $1/log" >&2; exit 1; }
}

make_once() {
  [[ ! -d $1 ]] || return 0
  echo "test cloud: making $1" >&2
  rm -rf "$1.partial"
  "$2" "$1.partial"
  mv "$1.partial" "$1"
}

case $1 in
  prepare)
    mkdir -p "$cache"
    exec {lock}>"$cache/lock"
    flock "$lock"
    make_once "$root" install_root
    make_once "$seeded" seed
    ;;
  run)
    [[ -d $seeded ]] || { echo "First run: $0 prepare" >&2; exit 1; }
    [[ -z $(ip route show default) ]] || { echo "Run this under test/support/isolated.sh." >&2; exit 1; }
    cp -a "$seeded/." "$2"
    exec "${contained[@]}" bash -ec "$boot" - "$root" "$2" "$here/services"
    ;;
esac
