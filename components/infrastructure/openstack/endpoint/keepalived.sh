# shellcheck shell=bash
# Has this control plane compete for $VIRTUAL_IP. VRRP is multicast, so none needs to know the others.
interface=$(ip -o -4 route show to match "$VIRTUAL_IP" scope link | sed -nE '1s/.* dev ([^ ]+).*/\1/p')

# A ready API only adds weight, so somebody holds the address even before the first one is.
cat >/etc/keepalived/keepalived.conf <<END
global_defs {
  enable_script_security
  script_user root
}
vrrp_script api_is_ready {
  script "$(command -v curl) --silent --fail --insecure --noproxy 127.0.0.1 --max-time 4 https://127.0.0.1:6443/readyz"
  interval 2
  timeout 5
  fall 2
  rise 1
  weight 50
  init_fail
}
vrrp_instance api {
  state BACKUP
  interface $interface
  virtual_router_id $((${VIRTUAL_IP##*.} % 255 + 1))
  priority 100
  advert_int 1
  virtual_ipaddress {
    $VIRTUAL_IP/32
  }
  track_script {
    api_is_ready
  }
}
END
systemctl enable --quiet keepalived
systemctl reload-or-restart keepalived
