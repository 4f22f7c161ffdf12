# shellcheck shell=bash
# The delay lets this step answer first. A container has no kernel of its own, and restarts all else.
in_container && verb=soft-reboot || verb=reboot
systemd-run --on-active=1 --timer-property=AccuracySec=100ms systemctl "$verb"
