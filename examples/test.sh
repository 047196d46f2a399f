#!/usr/bin/env bash
# Builds and runs a copy of these applications with the jars of a release.
# platform/test-release.sh calls it.
set -euo pipefail

copy=${1:?usage: test.sh COPY_OF_EXAMPLES REPOSITORY MAVEN_OPTION...}
repository=${2:?}
maven_options=("${@:3}")
checkout=$(readlink -f "$(dirname "$0")/..")
# shellcheck source=build/setup/common.sh
source "$checkout/build/setup/common.sh"

scene=$copy/oclvision-demo/scene.png
native_access=--enable-native-access=ALL-UNNAMED
native_modules=org.oclvision,org.bytedeco.opencl,org.bytedeco.javacpp
short_lived=-XX:TieredStopAtLevel=1

prints() {
  quietly example "${@:2}"
  grep -qE "$1" "$tools/example.log" || fail "expected \"$1\" from ${*:2}, but got: $(<"$tools/example.log")"
}

finds_the_people() { prints '(^|[^0-9])5 people' "$@"; }

example_maven() { "$maven" "${maven_options[@]}" --quiet "$@"; }

copy_dependencies() {
  local folder=$1
  quietly example example_maven "${@:2}" "-DoutputDirectory=$folder" \
    compile org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies
}

our_platforms_in() { (cd "$1" && echo oclvision-*-{linux,windows}-*.jar | grep -oE '(linux|windows)-\w+' | xargs); }

runs_on_both_paths() {
  finds_the_people "$1" "$native_access" -cp 'target/classes:all/*' example.CountPeople "$scene"
  finds_the_people "$1" "--enable-native-access=$native_modules" --module-path target/classes:all \
    --add-modules ALL-MODULE-PATH --module example/example.CountPeople "$scene"
  ! grep WARNING "$tools/example.log" || fail "$1 gave a warning"
}

try_java() {
  local bytes origin jdk25
  cd "$copy/java"
  copy_dependencies all
  copy_dependencies narrow -Djavacpp.platform=linux-x86_64
  [[ $(our_platforms_in all) == "linux-arm64 linux-x86_64 windows-x86_64" ]] || fail "a platform is missing: $(ls all)"
  [[ $(ls narrow) != *@(arm64|windows)* ]] || fail "-Djavacpp.platform left other platforms: $(ls narrow)"
  ! compgen -G 'all/opencv*' || fail "OpenCV must stay optional"
  bytes=$(cat narrow/*.jar | wc -c)
  ((bytes < 8000000)) || fail "the class path for Linux has $bytes bytes, and must stay under 8 MB"

  finds_the_people example_maven exec:java "-Dexec.args=$scene"
  runs_on_both_paths "$java"
  for origin in SOURCE CACHE; do
    OCLVISION_CACHE=$copy/cache prints "Program from $origin" \
      "$java" "$native_access" -cp 'target/classes:narrow/*' example.SquareTensor
    grep -qF 'Last pixel [16928.0, 17112.5, 17298.0, 17484.5, 17672.0, 17860.5, 18050.0, 18240.5]' \
      "$tools/example.log" || fail "SquareTensor gave wrong values: $(<"$tools/example.log")"
  done

  jdk25=$(grep -lsF 'JAVA_VERSION="25' /usr/lib/jvm/*/release | head -n 1) || true
  if [[ $jdk25 ]]; then
    runs_on_both_paths "${jdk25%/release}/bin/java"
  elif ensure_for_tests jdk25 openjdk=25; then
    runs_on_both_paths "$tools/jdk25/bin/java"
  fi
}

try_opencv() {
  cd "$copy/opencv"
  finds_the_people example_maven -Djavacpp.platform=linux-x86_64 compile exec:java "-Dexec.args=$scene marked.png"
  [[ -s marked.png ]] || fail "MarkPeople wrote no picture"
}

# Both tools keep their downloads in .tools/, and leave no server running.
try_kotlin() {
  cd "$copy/kotlin"
  JAVA_TOOL_OPTIONS=$short_lived finds_the_people "$tools/gradle/bin/gradle" --no-daemon --gradle-user-home "$tools/gradle-home" \
    "-Dmaven.repo.local=$repository" -Pkotlin.compiler.execution.strategy=in-process run "--args=$scene"
}

try_scala() {
  local home=$tools/sbt-home
  cd "$copy/scala"
  JAVA_TOOL_OPTIONS=$short_lived COURSIER_CACHE=$home/coursier finds_the_people "$tools/sbt/bin/sbt" \
    --batch --no-server --sbt-dir "$home" --sbt-boot "$home/boot" --ivy "$home/ivy" \
    "-Dmaven.repo.local=$repository" "run $scene"
}

exclusively find_maven
ensure_built
ensure_driver
(cd "$copy" && quietly example "$checkout/oclvision" demo)
say "Java with Maven: the class path, the module path, JDK 25 and OpenCV"
try_java
try_opencv
if ensure_for_tests gradle --no-deps gradle=9.3.1; then
  say "Kotlin with Gradle"
  try_kotlin
fi
if ensure_for_tests sbt --no-deps sbt=1.12.6; then
  say "Scala with sbt"
  try_scala
fi
