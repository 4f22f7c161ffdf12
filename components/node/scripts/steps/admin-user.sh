# shellcheck shell=bash
# Brings the admin user's groups and keys up to date. Keys that someone added by hand stay.

# set_keys USER KEY...: replaces the keys that were last given with these.
set_keys() {
  local folder kept=
  folder=$(getent passwd "$1" | cut -d : -f 6)/.ssh
  [[ ! -e $folder/authorized_keys ]] ||
    kept=$(grep -vxF -f <(printf '%s\n' "" "${FORMER_ADMIN_KEYS[@]}" "${@:2}") "$folder/authorized_keys" || true)
  install -d -m 700 -o "$1" -g "$(id -g "$1")" "$folder"
  write "$folder/authorized_keys" 600 < <(printf '%s\n' ${kept:+"$kept"} "${@:2}")
  chown "$1:" "$folder/authorized_keys"
  if has restorecon; then restorecon -R "$folder"; fi
}

if [[ $FORMER_ADMIN_NAME != "$ADMIN_NAME" ]] && id "$FORMER_ADMIN_NAME" >/dev/null 2>&1; then
  set_keys "$FORMER_ADMIN_NAME"
fi

id "$ADMIN_NAME" >/dev/null 2>&1 || useradd --create-home --shell /bin/bash "$ADMIN_NAME"
for group in "${ADMIN_GROUPS[@]}"; do
  groupadd -f "$group"
  usermod -aG "$group" "$ADMIN_NAME"
done
for group in "${FORMER_ADMIN_GROUPS[@]}"; do gpasswd -d "$ADMIN_NAME" "$group" || true; done
write /etc/sudoers.d/pulumi-kubeadm-admin 440 <<<"$ADMIN_NAME ALL=(ALL) NOPASSWD:ALL"
set_keys "$ADMIN_NAME" "${ADMIN_KEYS[@]}"
printf '%s\n' "${ADMIN_KEYS[@]}" >"$STATE/admin-keys"
