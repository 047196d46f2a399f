#!/usr/bin/env bash
# Runs every test of the library and the command line, slow ones too, on a GPU host that has a
# Java runtime and perhaps nothing else.
#
#   build/gpu-suite.sh --bundle     where the build works: gathers the classes in target/suite
#   build/gpu-suite.sh [PATTERN]    in a copy of that checkout: runs the classes that match
#
# CLASSPATH replaces the bundle, JOBS is the number of JVMs at a time, and LOGS is their folder.
set -euo pipefail

checkout=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
cd "$checkout"
bundle=$checkout/target/suite

if [[ ${1-} == --bundle ]]; then
  # shellcheck source=build/setup/common.sh
  source build/setup/common.sh
  exclusively find_maven
  ensure_built
  rm -rf "$bundle"
  run_maven --projects :oclvision,:oclvision-cli -Dnative.skip=true -DskipTests package \
    dependency:copy-dependencies -DoutputDirectory="$bundle/jars"
  mkdir "$bundle/classes"
  cp -r target/test-classes/. cli/target/{classes,test-classes}/. "$bundle/classes"
  exit
fi

export CLASSPATH=${CLASSPATH:-$bundle/classes:$bundle/jars/*} LOGS=${LOGS:-$bundle/logs}
mkdir -p "$LOGS"
rm -f "$LOGS"/org.oclvision.*.log

run_class() {
  local log=$LOGS/$1.log status=0
  java -Djava.awt.headless=true -XX:+UseSerialGC org.oclvision.testing.OneTestClass "$1" >"$log" 2>&1 ||
    status=$?
  if ((status > 0)) && ! grep -q '^FAIL' "$log"; then
    echo "FAIL $1 ended with status $status" >>"$log"
  fi
  echo "TIME $1 $SECONDS s" >>"$log"
}
export -f run_class

test_classes() {
  grep -rlE '@Test\b' {.,cli}/src/test/java | sed 's#.*/test/java/##; s#\.java$##; s#/#.#g' |
    grep -E "${1-.}" | sort
}

java org.oclvision.cli.Main devices
# Tests that fill the device's memory would fail their neighbours, so they run last and alone.
alone=Exhaustion
{ test_classes "$@" | grep -v "$alone" || true; } |
  xargs -r -n 1 -P "${JOBS:-$(nproc)}" bash -c 'run_class "$@"' -
{ test_classes "$@" | grep "$alone" || true; } | xargs -r -n 1 bash -c 'run_class "$@"' -

count() { cat "$LOGS"/org.oclvision.*.log | grep -c "^$1 " || true; }
grep -hE '^(SKIP|FAIL) ' "$LOGS"/org.oclvision.*.log | cut -c1-300 || true
echo "$(count PASS) passed, $(count SKIP) skipped, $(count FAIL) failed in $SECONDS s; logs are in $LOGS"
(($(count FAIL) == 0 && $(count PASS) > 0))
