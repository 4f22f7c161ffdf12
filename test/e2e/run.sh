#!/usr/bin/env bash
# run.sh [SCENARIO...]: runs test/e2e/SCENARIO.test.ts for each name, or all of those directly in test/e2e.
# A name may be a folder, such as `slow`. Each scenario gets a network namespace of its own.
set -euo pipefail
cd "$(dirname "$0")"

files=()
for name in "${@:-.}"; do
  if [[ -d $name ]]; then files+=("$name"/*.test.ts); else files+=("$name.test.ts"); fi
done

failed=()
for file in "${files[@]}"; do
  [[ -f $file ]] || { echo "There is no scenario test/e2e/$file." >&2; exit 2; }
  # What a scenario needs from the network is fetched by its own script, before it is cut off.
  [[ ! -e ${file%.test.ts}.prepare.sh ]] || bash "${file%.test.ts}.prepare.sh"
  ../support/isolated.sh npx mocha --bail --exit --timeout 900000 --slow 0 "test/e2e/$file" || failed+=("$file")
done
((${#failed[@]} == 0)) || { echo "Failed: ${failed[*]}" >&2; exit 1; }
