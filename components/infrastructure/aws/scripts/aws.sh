# shellcheck shell=bash
# Calls AWS with the instance's role. Credentials reach curl through a pipe, never its command line.
set -euo pipefail
shopt -s inherit_errexit

call() { curl --silent --show-error --connect-timeout 10 --max-time 30 "$@"; }

session=$(call --fail --noproxy '*' -X PUT -H 'X-aws-ec2-metadata-token-ttl-seconds: 300' "$METADATA_URL/latest/api/token")
metadata() {
  call --fail --noproxy '*' --config - "$METADATA_URL/latest/meta-data/$1" <<<"header = \"X-aws-ec2-metadata-token: $session\""
}

# field NAME JSON
field() { [[ $2 =~ \"$1\"\ *:\ *\"([^\"]*)\" ]] && echo "${BASH_REMATCH[1]}"; }

# ssm ACTION JSON
ssm() {
  local role keys reply
  role=$(metadata iam/security-credentials/)
  keys=$(metadata "iam/security-credentials/$role")
  reply=$(call --fail-with-body --aws-sigv4 "aws:amz:$REGION:ssm" --config - "$SSM_URL" <<END
user = "$(field AccessKeyId "$keys"):$(field SecretAccessKey "$keys")"
header = "X-Amz-Security-Token: $(field Token "$keys")"
header = "X-Amz-Target: AmazonSSM.$1"
header = "Content-Type: application/x-amz-json-1.1"
data = "${2//\"/\\\"}"
END
  ) || { echo "$1 failed: $reply" >&2; return 1; }
  echo "$reply"
}
