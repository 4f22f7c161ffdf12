# shellcheck shell=bash
# A VPC with several search domains gives several names.
names=$(metadata local-hostname)
address=$(metadata local-ipv4)
zone=$(metadata placement/availability-zone)
id=$(metadata instance-id)
parameter=$(ssm GetParameter "{\"Name\":\"$PARAMETER\",\"WithDecryption\":true}")
name=${names%% *}
printf '%s\n' "${name,,}" "$address" "aws:///$zone/$id" "$(field Value "$parameter")"
