# shellcheck shell=bash
report "$(control_plane_errors)"
