#!/usr/bin/env bash
# Sets up what is missing, then runs every check and the tests. --full adds the slow suites.
set -euo pipefail

checkout=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=build/setup/common.sh
source "$checkout/build/setup/common.sh"
cd "$checkout"

case $* in
  "") profiles=lint extras=() ;;
  --full) profiles=lint,full extras=(oclgrind) ;;
  *)
    echo "usage: ./test.sh [--full]" >&2
    exit 2
    ;;
esac

check_scripts() {
  shellcheck --external-sources oclvision ./*.sh .ci/run build/setup/*.sh {cli,platform}/*.sh
}

check_layout() {
  find native kernels {cli,examples}/src -type f \( -name '*.h' -o -name '*.cpp' -o -name '*.cl' \) -print0 |
    xargs -0 clang-format --dry-run --Werror
}

# Clang cannot read GCC's precompiled header, so it gets compile commands of its own.
check_native() {
  local headers
  headers=$(sed -n 's/^OPENCL_HEADERS:[A-Z]*=//p' target/cppbuild/*/CMakeCache.txt)
  quietly tidy cmake -S native -B target/tidy -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DOPENCL_HEADERS="$headers"
  find native -name '*.cpp' -print0 |
    xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p target/tidy --extra-arg=-Wno-#pragma-messages 2>&1 |
    sed '/warnings\? generated\.$/d'
}

check_and_test_java() {
  # Maven would take the launcher's classes as up to date, and Error Prone would never run.
  rm -rf target/maven-status {cli,examples}/target/maven-status
  run_maven "-P$profiles" -Dnative.skip=true verify
}

exclusively require_programs clang-format clang-tidy shellcheck "${extras[@]}"
exclusively find_maven
ensure_built
ensure_driver

say "shellcheck"
check_scripts
say "clang-format"
check_layout
say "clang-tidy"
check_native
say "Spotless, Checkstyle, Error Prone, NullAway and the tests"
check_and_test_java
say "the launcher"
cli/test-launcher.sh
if [[ $profiles == *full ]]; then
  say "an application that depends on oclvision-platform alone"
  platform/test-application.sh "$maven" "$java"
fi
say "all checks and tests passed in $((SECONDS / 60)) min $((SECONDS % 60)) s"
