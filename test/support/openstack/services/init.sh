#!/bin/bash
# init.sh [--once]: PID 1 of the cloud's namespaces. It sets up what /state lacks, starts the services, and prints
# "ready". With --once it then stops. The kernel ends every service when it ends.
set -euo pipefail
ADDRESS=192.0.2.10
SERVICES=(keystone glance placement neutron nova cinder octavia)
hostname localhost
cd /state
mkdir -p log /run/mysqld
started=$(date -u "+%F %T")

daemon() { "${@:2}" >>"log/$1.log" 2>&1 & }
once() { [[ -e done.$1 ]] || { "$1" >>log/setup.log 2>&1; touch "done.$1"; }; }
os() { python3 /recipe/entry.py "$1" "$2" --config-file "/state/$1/$1.conf" "${@:3}"; }
answers() { for port; do await curl -s -m 20 "http://$ADDRESS:$port/"; done; }
counted() { [[ $(mariadb -Ne "select count(*) from $1") != 0 ]]; }
# One thread only: Keystone keeps the current token on a shared object, so threads see each other's roles.
wsgi() { uwsgi --plugin python3 --need-app --buffer-size 65535 --add-header 'Connection: close' --module "$@"; }

await() {
  local deadline=$((SECONDS + 900))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { echo "Timed out: $*" >&2; return 1; }
    sleep 1
  done
}

certificates() {
  local new=(openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 3650)
  "${new[@]}" -subj /CN=test-cloud -keyout ca.key -out ca.pem
  "${new[@]}" -subj /CN=keystone -keyout keystone.key -out keystone.pem -CA ca.pem -CAkey ca.key \
    -addext "subjectAltName=IP:$ADDRESS" -addext basicConstraints=CA:FALSE
  openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=octavia -days 3650 -keyout octavia/ca.key -out octavia/ca.pem
}

databases() {
  for name in "${SERVICES[@]}" nova_api nova_cell0; do mariadb -e "create database $name"; done
  os keystone keystone-manage db_sync
  for keys in fernet credential; do os keystone keystone-manage ${keys}_setup --keystone-{user,group}=root; done
  os keystone keystone-manage bootstrap --bootstrap-password test --bootstrap-region-id RegionOne \
    --bootstrap-public-url="https://$ADDRESS:5443/v3" --bootstrap-{internal,admin}-url=http://127.0.0.1:5000/v3
  os glance glance-manage db sync
  placement-manage --config-file placement/placement.conf db sync
  os neutron neutron-db-manage upgrade heads
  os nova nova-manage api_db sync
  os nova nova-manage cell_v2 map_cell0
  os nova nova-manage cell_v2 create_cell --name cell1
  os nova nova-manage db sync
  os cinder cinder-manage db sync
  os octavia octavia-db-manage upgrade head
}

seed_identity() { python3 /recipe/seed.py identity; }
seed_cloud() { python3 /recipe/seed.py cloud >>octavia/octavia.conf; }
map_host() { await counted nova.compute_nodes && os nova nova-manage cell_v2 discover_hosts; }

configure() {
  for name in "${SERVICES[@]}"; do
    mkdir -p "$name"
    sed -e "s/@NAME@/$name/" -e '/@AUTH@/{r /recipe/etc/auth.inc' -e 'd}' /recipe/etc/{common,"$name"}.conf >"$name/$name.conf"
  done
}

export PYTHONPATH=/recipe/py OS_KEYSTONE_CONFIG_DIR=/state/keystone OS_PLACEMENT_CONFIG_DIR=/state/placement
once configure
once certificates
daemon rabbitmq env RABBITMQ_MNESIA_BASE=/run/rabbitmq RABBITMQ_LOG_BASE=/state/log RABBITMQ_NODE_IP_ADDRESS=127.0.0.1 \
  RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS='+S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none' /usr/lib/rabbitmq/bin/rabbitmq-server
database=(--no-defaults --user=root --datadir=/state/mysql --innodb-flush-log-at-trx-commit=0 --debug-no-sync)
[[ -d mysql ]] || mariadb-install-db "${database[@]}" >log/mariadb.log 2>&1
daemon mariadb mariadbd "${database[@]}" --bind-address=127.0.0.1 --skip-grant-tables --max-connections=500 \
  --character-set-server=utf8mb3 --collation-server=utf8mb3_general_ci
await mariadb -e 'select 1'
once databases

daemon keystone wsgi keystone.wsgi.api:application --http-socket 127.0.0.1:5000 \
  --https-socket "$ADDRESS:5443,keystone.pem,keystone.key"
daemon placement wsgi placement.wsgi.api:application --http-socket "$ADDRESS:8778"
await curl -s -m 20 http://127.0.0.1:5000/
answers 8778
once seed_identity
daemon glance os glance glance-api
daemon neutron os neutron neutron-server
for part in api conductor scheduler compute; do daemon "nova-$part" os nova "nova-$part"; done
for part in api scheduler volume; do daemon "cinder-$part" os cinder "cinder-$part"; done
answers 9292 9696 8774 8776
once seed_cloud
for part in api worker; do daemon "octavia-$part" os octavia "octavia-$part"; done
once map_host
answers 9876
await counted "nova.services where topic = 'compute' and last_seen_up > '$started'"

echo ready
if [[ ${1-} == --once ]]; then mariadb-admin shutdown; else wait; fi
