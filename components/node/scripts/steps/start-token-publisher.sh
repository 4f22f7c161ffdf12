# shellcheck shell=bash
# Starts publishing join tokens, and waits for the first. A cloud can take a minute to honour a new permission.
unit=join-token-publisher.service
place /usr/local/sbin/publish-join-token "/etc/systemd/system/$unit"
rm -f "$STATE/token-published"
systemctl enable -q "$unit"
systemctl restart "$unit"
for _ in {1..900}; do
  [[ ! -e $STATE/token-published ]] || exit 0
  sleep 0.2
done
journalctl -n 10 -o cat -u "$unit"
fail "No join token could be published."
