#!/usr/bin/env bash
# Runs the tests of the library and the command line, slow ones too, on a GPU host that has a
# Java runtime and perhaps nothing else.
#
#   build/gpu-suite.sh --bundle     where the build works: gathers the classes in target/suite
#   build/gpu-suite.sh [PATTERN]    in a copy of that checkout: runs the classes that match
#
# CLASSPATH replaces the bundle, JOBS is the number of JVMs at a time, and LOGS is their folder.
# EXHAUST=true lets a test fill the card's memory, which starves the card's other users.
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
  run_maven --projects :oclvision-cli --also-make -Dnative.skip=true -DskipTests package \
    dependency:copy-dependencies -DoutputDirectory="$bundle/jars"
  mkdir "$bundle/classes"
  cp -r target/test-classes/. cli/target/{classes,test-classes}/. "$bundle/classes"
  exit
fi

export CLASSPATH=${CLASSPATH:-$bundle/classes:$bundle/jars/*} LOGS=${LOGS:-$bundle/logs}
mkdir -p "$LOGS"
rm -f "$LOGS"/org.oclvision.*.log

run_share() {
  local log=$LOGS/$1.$2.log status=0
  java -Djava.awt.headless=true -Doclvision.exhaust="${EXHAUST-false}" -XX:+UseSerialGC \
    org.oclvision.testing.OneTestClass "$@" >"$log" 2>&1 || status=$?
  if ((status > 0)) && ! grep -q '^FAIL' "$log"; then
    echo "FAIL $1 ended with status $status" >>"$log"
  fi
  echo "TIME $* $SECONDS s" >>"$log"
}
export -f run_share

run_classes() { xargs -r -L 1 -P "$1" bash -c 'run_share "$@"' -; }

# The fuzzers and the checks of the docs and the module need a JDK, and Oclgrind is no GPU.
test_classes() {
  grep -rlE '@Test\b' {.,cli}/src/test/java | sed 's#.*/test/java/##; s#\.java$##; s#/#.#g' |
    grep -vE 'Fuzz|DocsTest|PublicNames|ModuleContents|Architecture|Oclgrind' | grep -E "${1-.}" | sort
}

# A JVM builds one program at a time, so the classes that build the most are shared out, first.
heavy='Convolution|RandomGraphs|TrainedModels|PoseNets|OnnxOperators|WarpAccuracy|HogGeometries'
# Filling the device's memory would fail the neighbours.
alone=ExhaustedMemory

java org.oclvision.cli.Main devices
classes=$(test_classes "$@")
{
  awk -v heavy="$heavy" '$0 ~ heavy { for (i = 0; i < 6; i++) print $0, i, 6 }' <<<"$classes"
  awk -v others="$heavy|$alone" '$0 !~ others { print $0, 0, 1 }' <<<"$classes"
} | run_classes "${JOBS:-$(nproc)}"
awk -v alone=$alone '$0 ~ alone { print $0, 0, 1 }' <<<"$classes" | run_classes 1

count() { cat "$LOGS"/org.oclvision.*.log | grep -c "^$1 " || true; }
grep -hE '^(SKIP|FAIL) ' "$LOGS"/org.oclvision.*.log | cut -c1-300 || true
echo "$(count PASS) passed, $(count SKIP) skipped, $(count FAIL) failed in $SECONDS s; logs are in $LOGS"
(($(count FAIL) == 0 && $(count PASS) > 0))
