#!/usr/bin/env bash
exec "$(dirname "$0")/../../support/openstack/prepare.sh"
