# shellcheck shell=bash
if [[ -e $STATE/enrolled ]]; then report "enrolled $(cat "$STATE/restored" 2>/dev/null)"; fi
