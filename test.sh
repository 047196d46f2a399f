#!/usr/bin/env bash
# Sets up what is missing, then runs every check and the tests. --full adds the slow suites,
# Spark, other drivers and a release. --driver runs only the tests, on one of those drivers.
set -euo pipefail

checkout=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=build/setup/common.sh
source "$checkout/build/setup/common.sh"
# shellcheck source=build/setup/test_drivers.sh
source "$checkout/build/setup/test_drivers.sh"
cd "$checkout"

case $* in
  "") profiles=lint extras=() ;;
  --full) profiles=lint,spark,full extras=(oclgrind) ;;
  "--driver pocl5" | "--driver pocl7" | "--driver intel-cpu") profiles= ;;
  *)
    echo "usage: ./test.sh [--full | --driver pocl5|pocl7|intel-cpu]" >&2
    exit 2
    ;;
esac

check_scripts() {
  shellcheck --external-sources oclvision ./*.sh .ci/run build/{mvn,*.sh} build/setup/*.sh {cli,platform,examples}/*.sh \
    cli/src/main/archive/bin/oclvision benchmarks/run
}

check_layout() {
  find native kernels cli/src examples/java/src -type f \( -name '*.h' -o -name '*.cpp' -o -name '*.cl' \) -print0 |
    xargs -0 clang-format --dry-run --Werror
}

# Clang cannot read GCC's precompiled header, so it gets compile commands of its own.
check_native() {
  local headers
  headers=$(sed -n 's/^OPENCL_HEADERS:[A-Z]*=//p' target/cppbuild/linux-x86_64/CMakeCache.txt)
  quietly tidy cmake -S native -B target/tidy -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DOPENCL_HEADERS="$headers"
  find native -name '*.cpp' -print0 |
    xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p target/tidy --extra-arg=-Wno-#pragma-messages 2>&1 |
    sed '/warnings\? generated\.$/d'
}

check_and_test_java() {
  # Maven would take the launcher's classes as up to date, and Error Prone would never run.
  rm -rf target/maven-status {cli,benchmarks,spark}/target/maven-status
  run_maven "-P$profiles" -Dnative.skip=true verify
}

short_pass() {
  on_test_driver "$1" run_maven --projects :oclvision surefire:test \
    -Dsurefire.includesFile="$checkout/build/short-pass.txt" -Dsurefire.reportNameSuffix="$1"
}

if [[ ${1-} == --driver ]]; then
  exclusively find_maven
  ensure_built
  ensure_test_driver "$2"
  on_test_driver "$2" run_maven -Dnative.skip=true package
  exit
fi

exclusively require_programs clang-format clang-tidy shellcheck "${extras[@]}"
exclusively find_maven
ensure_built
ensure_driver
if [[ $profiles == *full ]]; then
  ensure_test_driver fpga-emulator || true
  exclusively ensure_camera_libraries || true
fi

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
  say "AddressSanitizer and UBSan"
  build/test-sanitized.sh
  if ensure_for_tests actionlint actionlint; then
    say "actionlint"
    "$tools/actionlint/bin/actionlint"
  fi
  platform/test-release.sh
  for driver in pocl5 pocl7 intel-cpu; do
    if ensure_test_driver "$driver"; then
      say "a short pass on $driver"
      short_pass "$driver"
    fi
  done
fi
say "all checks and tests passed in $((SECONDS / 60)) min $((SECONDS % 60)) s"
