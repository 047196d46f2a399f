#!/usr/bin/env bash
# Builds native/ and the generated JNI code into a library for each platform, under target/native.
# Maven runs it, with BUILD_PATH naming the OpenCL preset's files. It keeps to macOS's bash 3.2.
set -euo pipefail

: "${1:?usage: cppbuild.sh PLATFORM...}"
: "${BUILD_PATH:?it must name the folders of the OpenCL preset; \"mvn package\" sets it}"
: "${PLATFORM_ARTIFACTS:?it must be a class path of the bindings and JavaCPP; \"mvn package\" sets it}"
: "${JAVA_HOME:?it must name a JDK; \"mvn package\" sets it}"
checkout=$(cd "$(dirname "$0")" && pwd)
host=$(uname -sm | sed 's/Linux /linux-/; s/Darwin /macosx-/; s/aarch64/arm64/')

fail() {
  echo "cppbuild.sh: $1" >&2
  exit 1
}

# The folder with the OpenCL headers and loader of a platform.
preset_of() {
  local folder IFS=:
  for folder in $BUILD_PATH; do
    [[ -d $folder/$1 ]] && echo "$folder/$1" && return
  done
  fail "the OpenCL preset for $1 is not in $BUILD_PATH"
}

# The CMake option that makes this host build for a platform.
target_option() {
  case $host:$1 in
    macosx-*:macosx-*) echo "-DCMAKE_OSX_ARCHITECTURES=${1#macosx-}" ;;
    "$1:$1") echo "-DCMAKE_TOOLCHAIN_FILE=" ;;
    linux-*:linux-arm64 | linux-*:windows-x86_64)
      echo "-DCMAKE_TOOLCHAIN_FILE=$checkout/native/toolchains/$1.cmake"
      ;;
    *) fail "cannot build for $1 on $host; docs/platforms.md says which host builds what" ;;
  esac
}

# The JNI code is the same for every platform. For Windows, JavaCPP separates paths by semicolons.
"$JAVA_HOME/bin/java" --add-opens=java.base/java.lang=ALL-UNNAMED -XX:TieredStopAtLevel=1 \
  -cp "${PLATFORM_ARTIFACTS//;/:}" "$checkout/build/src/jni/java/GenerateJni.java" \
  "$checkout/target/classes" "$checkout/target/generated-jni"

for platform; do
  option=$(target_option "$platform")
  preset=$(preset_of "$platform")
  output=$checkout/target/cppbuild/$platform
  cmake -S "$checkout/native" -B "$output" --log-level=WARNING --no-warn-unused-cli "$option" \
    -DCMAKE_BUILD_TYPE=Release -DOPENCL_HEADERS="$preset/include" -DJDK="$JAVA_HOME" \
    -DJNI_SOURCES="$checkout/target/generated-jni"
  cmake --build "$output" --parallel "$(getconf _NPROCESSORS_ONLN)"
  cmake --install "$output" --prefix "$checkout/target/native/org/oclvision/internal/bindings/$platform"
done
