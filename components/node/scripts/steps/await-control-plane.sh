# shellcheck shell=bash
await_components "${COMPONENTS[@]}" || { control_plane_errors; exit 1; }
