# shellcheck shell=bash
# The user's own files, packages and commands. Files come first, so that one can add a package source.
remember "${FILE_PATHS[@]}"
rm -f -- "${DROPPED_FILES[@]}"
for i in "${!FILE_PATHS[@]}"; do write "${FILE_PATHS[i]}" "${FILE_MODES[i]}" <"$STAGED/user-files/$i"; done

if [[ ${PACKAGES[*]} != "$(cat "$STATE/packages" 2>/dev/null)" ]]; then
  install_packages "${PACKAGES[@]}"
  echo "${PACKAGES[*]}" >"$STATE/packages"
fi

# An owner may have come with a package.
for i in "${!FILE_PATHS[@]}"; do
  chown -- "${FILE_OWNERS[i]}" "${FILE_PATHS[i]}"
  chmod "${FILE_MODES[i]}" "${FILE_PATHS[i]}"
done

for i in "${!COMMAND_IDS[@]}"; do
  marker=$STATE/command-${COMMAND_IDS[i]}
  [[ ! -e $marker ]] || continue
  (cd / && exec bash -eo pipefail "$STAGED/user-commands/$i") || fail "Command $((i + 1)) exited with status $?."
  touch "$marker"
done
