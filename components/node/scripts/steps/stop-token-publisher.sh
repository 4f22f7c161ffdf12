# shellcheck shell=bash
systemctl disable -q --now join-token-publisher.service
rm -f /usr/local/sbin/publish-join-token /etc/systemd/system/join-token-publisher.service
