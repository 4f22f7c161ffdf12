# shellcheck shell=bash disable=SC2154
# The steps that parts are built from.

# go_build MODULE PACKAGE OUTPUT builds a package of tools/go/MODULE.
# All parts compile with the same flags, so Go compiles what they share only once.
go_build() {
  local module=$tools/go/$1 package=$2 output=$PWD/$3
  local version=github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=v3.277.0
  CGO_ENABLED=0 go -C "$module" build -v -buildvcs=false -trimpath -gcflags=all=-dwarf=false \
    -ldflags="-s -w -X $version" -o "$output" "$package" 2>&1 | summarize_go_output
}

# Turns Go's line for each module and package into a count every ten seconds. Errors pass through.
summarize_go_output() {
  local line modules=0 packages=0 reported=$SECONDS
  while IFS= read -r line; do
    case $line in
      "go: downloading "*) modules=$((modules + 1)) ;;
      *[[:space:]]*) echo "$line" ;;
      *) packages=$((packages + 1)) ;;
    esac
    if ((SECONDS - reported >= 10)); then
      echo "  $SECONDS s: $modules modules downloaded, $packages packages compiled"
      reported=$SECONDS
    fi
  done
}

# bridged_plugin NAME SDK_MAJOR VERSION puts conda-forge's terraform-provider-NAME behind the bridge.
bridged_plugin() {
  local name=$1 plugin=plugins/resource-$1-v$2.999.0 version=$3
  go_build bridge . "$plugin/pulumi-resource-$name"
  micromamba create --yes --quiet --no-deps --always-copy --prefix "$PWD/conda" \
    --override-channels --channel conda-forge "terraform-provider-$name=$version"
  find conda -type f -executable -name "terraform-provider-$name*" -exec mv {} "$plugin/terraform-provider-$name" \;
  rm -r conda
}
