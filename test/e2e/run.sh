#!/usr/bin/env bash
# run.sh [SCENARIO...]: runs test/e2e/SCENARIO.test.ts for each name, or all of those directly in test/e2e.
# A name may be a folder, such as `slow`. Each scenario gets a network namespace of its own, and JOBS run at once.
set -euo pipefail
cd "$(dirname "$0")"

files=()
for name in "${@:-.}"; do
  if [[ -d $name ]]; then files+=("$name"/*.test.ts); else files+=("$name.test.ts"); fi
done

for file in "${files[@]}"; do
  [[ -f $file ]] || { echo "There is no scenario test/e2e/$file." >&2; exit 2; }
  # What a scenario needs from the network is fetched by its own script, before it is cut off.
  [[ ! -e ${file%.test.ts}.prepare.sh ]] || bash "${file%.test.ts}.prepare.sh"
done
node ../../tools/compile.js

scenario() {
  ../support/isolated.sh npx mocha --bail --exit --timeout 900000 --slow 0 "test/e2e/$1" 2>&1 ||
    { echo "Failed: $1"; return 1; }
}
export -f scenario
# Side by side, each holds its output back until it ends.
((${JOBS:-1} == 1)) && show="cat" || show="tac | tac"
printf '%s\0' "${files[@]}" | xargs -0 -n 1 -P "${JOBS:-1}" bash -o pipefail -c "scenario \"\$0\" | $show"
