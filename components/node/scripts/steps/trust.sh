# shellcheck shell=bash
# Trusts the site's own certificate authorities, and gives the container runtime the site's proxy.
if has update-ca-trust; then
  anchor=/etc/pki/ca-trust/source/anchors/pulumi-kubeadm.crt refresh=(update-ca-trust)
else
  anchor=/usr/local/share/ca-certificates/pulumi-kubeadm.crt refresh=(update-ca-certificates --fresh)
fi

if [[ $CA_CERTIFICATES ]]; then
  write "$anchor" < <(printf %s "$CA_CERTIFICATES")
elif [[ -e $anchor ]]; then
  rm "$anchor"
  CHANGED=yes
fi
if changed; then touch "$STATE/trust-stale" "$STATE/containerd-stale"; fi
if [[ -e $STATE/trust-stale ]]; then
  "${refresh[@]}"
  rm "$STATE/trust-stale"
fi

write "$STATE/proxy.env" 600 < <(printf '%s\n' "${PROXY_ENVIRONMENT[@]}")
if changed; then touch "$STATE/containerd-stale"; fi
