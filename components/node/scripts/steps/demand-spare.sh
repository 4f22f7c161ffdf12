# shellcheck shell=bash
demand_spare
