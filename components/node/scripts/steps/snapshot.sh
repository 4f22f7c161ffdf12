# shellcheck shell=bash
take_snapshot
