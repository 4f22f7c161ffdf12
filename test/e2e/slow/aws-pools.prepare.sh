#!/usr/bin/env bash
exec "$(dirname "$0")/../../support/aws/prepare.sh" --controller
