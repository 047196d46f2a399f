#!/usr/bin/env bash
# Builds native/ into a static library for one platform. Maven runs it, with BUILD_PATH naming the
# OpenCL preset's files, and then links the library into the generated JNI code.
set -euo pipefail

platform=${1:?usage: cppbuild.sh PLATFORM}
preset=${BUILD_PATH:?BUILD_PATH must name the folder of the OpenCL preset; "mvn package" sets it}
checkout=$(cd "$(dirname "$0")" && pwd)
output=$checkout/target/cppbuild/$platform

if [[ $platform != linux-x86_64 ]]; then
  echo "cppbuild.sh: cannot build for $platform; the supported platform is linux-x86_64" >&2
  exit 1
fi

cmake -S "$checkout/native" -B "$output" --log-level=WARNING \
  -DCMAKE_BUILD_TYPE=Release -DOPENCL_HEADERS="$preset/include"
cmake --build "$output" --parallel "$(getconf _NPROCESSORS_ONLN)"

# The linker looks for libOpenCL.so, and the preset ships only the versioned name.
ln -sfr "$preset/libOpenCL.so.1" "$output/libOpenCL.so"
