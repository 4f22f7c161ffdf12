# shellcheck shell=bash
if [[ -e $STATE/enrolled ]]; then
  report "enrolled $(cat "$STATE/restored" 2>/dev/null)"
elif grep -qs '^init ' "$STATE/enrolling"; then
  report "unfinished init"
fi
