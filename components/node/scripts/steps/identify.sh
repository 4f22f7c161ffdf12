# shellcheck shell=bash
# Asks the infrastructure who this machine is, and fills that into the files that kubeadm will read.
# /run may forbid running programs.
install -m 700 "$STAGED/identify" "$STATE/identify"
answer=$("$STATE/identify")
mapfile -t lines <<<"$answer"
blanks=(NODE_NAME NODE_ADDRESS PROVIDER_ID JOIN_TOKEN)
forms=('[a-z0-9][-a-z0-9.]*' '[0-9.]+' '[-a-zA-Z0-9:/._]+' '[a-z0-9]{6}\.[a-z0-9]{16}')

for i in "${!blanks[@]}"; do
  [[ ${lines[i]-} =~ ^${forms[i]}$ ]] || fail "The infrastructure gave no valid ${blanks[i]}."
  while read -r file; do
    content=$(<"$file")
    echo "${content//"@${blanks[i]}@"/${lines[i]}}" >"$file"
  done < <(find "$STAGED/etc/kubernetes" -type f)
done
