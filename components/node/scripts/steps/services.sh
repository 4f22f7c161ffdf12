# shellcheck shell=bash
# Configures and starts containerd, and readies the kubelet for kubeadm. Restarting containerd leaves containers running.
if [[ ! -e $STATE/pause-image ]]; then
  "/opt/kubernetes/$KUBERNETES_VERSION/kubeadm" config images list --kubernetes-version "v$KUBERNETES_VERSION" |
    grep /pause: | write "$STATE/pause-image"
fi
in_container && contained=true || contained=false

# containerd 1.7 and 2 both read version 2.
write /etc/containerd/config.toml <<END
version = 2

[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "$(<"$STATE/pause-image")"
  restrict_oom_score_adj = $contained
  disable_apparmor = $contained
  registry.config_path = "/etc/containerd/certs.d"
  cni.bin_dir = "/opt/cni/bin"

[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
  runtime_type = "io.containerd.runc.v2"
  options.SystemdCgroup = true
END
place /etc/systemd/system/{containerd,kubelet}.service
if changed; then touch "$STATE/containerd-stale"; fi

# containerd reads mirrors at each pull. Files that the user wrote have no such first line.
while read -r file; do
  [[ -e $STAGED$file ]] || rm "$file"
done < <(grep -rlsx '# pulumi-kubeadm' /etc/containerd/certs.d)
place /etc/containerd/certs.d

# Only forwarded packets pass PREROUTING, so the host and its host-network pods keep their access. So does DNS.
write /usr/local/sbin/block-metadata 755 <<END
#!/bin/sh -e
iptables-restore --wait --noflush <<RULES
*mangle
:BLOCK-METADATA - [0:0]
$(for address in "${BLOCKED_FROM_PODS[@]}"; do echo "-A BLOCK-METADATA -d $address -p tcp ! --dport 53 -j DROP"; done)
COMMIT
RULES
iptables -w -t mangle -C PREROUTING -j BLOCK-METADATA 2>/dev/null || iptables -w -t mangle -I PREROUTING -j BLOCK-METADATA
END
/usr/local/sbin/block-metadata
mkdir -p /etc/kubernetes/{manifests,kubelet.conf.d}

if [[ -e $STATE/containerd-stale ]]; then
  systemctl enable -q containerd.service
  systemctl restart containerd.service || { journalctl -n 20 -o cat -u containerd.service; exit 1; }
  rm "$STATE/containerd-stale"
fi
