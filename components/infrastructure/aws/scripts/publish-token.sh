# shellcheck shell=bash
read -r token
ssm PutParameter "{\"Name\":\"$PARAMETER\",\"Value\":\"$token\",\"Type\":\"SecureString\",\"Overwrite\":true}" >/dev/null
