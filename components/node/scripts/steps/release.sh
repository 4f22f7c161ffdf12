# shellcheck shell=bash
# Resets the host, unless it has been taken again since.
if [[ $(cat "$STATE/tenancy") == "$TENANCY" ]]; then bash "$STAGED$RESET_COMMAND"; fi
