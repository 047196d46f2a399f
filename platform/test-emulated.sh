#!/usr/bin/env bash
# Runs HOG and a warp with the arm64 jar under qemu, or with the Windows jar under Wine, and
# compares the results with this machine's. It takes Debian on x86-64. What it downloads
# stays in .tools/.
set -euo pipefail

checkout=$(readlink -f "$(dirname "$0")/..")
# shellcheck source=build/setup/common.sh
source "$checkout/build/setup/common.sh"

unpack_arm64_root() {
  local root=$1 downloads=$tools/apt-arm64 archive link
  say "unpacking Debian's JRE and PoCL for arm64 into $root"
  rm -rf "$root"
  quietly install download_debian_packages "$downloads" "default-jre-headless pocl-opencl-icd" \
    -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::status=/dev/null
  for archive in "$downloads"/archives/*.deb; do dpkg-deb --extract "$archive" "$root"; done
  rm -rf "$downloads"
  while IFS= read -r link; do
    ln -sfn "$root$(readlink "$link")" "$link"
  done < <(find "$root" -lname '/*')
  echo "$root"/usr/lib/aarch64-linux-gnu/libpocl.so.2 >"$root/etc/OpenCL/vendors/pocl.icd"
  # PoCL links each kernel, and a program that qemu starts runs on the host.
  mkdir "$root/linker"
  cat >"$root/linker/aarch64-unknown-linux-gnu-ld" <<END
#!/bin/sh
exec aarch64-linux-gnu-ld "\$@" -L$(dirname "$(aarch64-linux-gnu-g++ -print-libgcc-file-name)") -L/usr/aarch64-linux-gnu/lib
END
  chmod +x "$root"/linker/*
  touch "$root/unpacked"
}

run_on_linux-arm64() {
  local root=$tools/arm64
  exclusively require_programs qemu-aarch64-static
  [[ -f $root/unpacked ]] || exclusively unpack_arm64_root "$root"
  PATH=$root/linker:$PATH OCL_ICD_VENDORS=$root/etc/OpenCL/vendors XDG_CACHE_HOME=$root/cache \
    qemu-aarch64-static -cpu cortex-a72 -L "$root" "$root/usr/lib/jvm/default-java/bin/java" \
    -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Djdk.lang.Process.launchMechanism=fork -cp "$class_path:." "$@"
}

# Wine's own OpenCL.dll passes the calls on to this machine's driver.
run_on_windows-x86_64() {
  local jdk=$tools/windows-jdk
  exclusively require_programs wine
  ensure_for_tests windows-jdk --platform win-64 --no-deps openjdk=21
  WINEPREFIX=$tools/wine WINEDEBUG=-all WINEDLLOVERRIDES=opencl=b \
    wine "$jdk/Library/lib/jvm/bin/java.exe" -XX:TieredStopAtLevel=1 -XX:-PrintWarnings -cp "${class_path//:/;};." "$@"
}

build_every_platform() {
  require_programs aarch64-linux-gnu-g++ x86_64-w64-mingw32-g++
  find_maven
  say "building for every platform"
  quietly build run_maven --projects :oclvision-cli --also-make -Prelease -Dmaven.test.skip=true \
    -Dmaven.javadoc.skip=true package
  read_class_path
}

platform=${1-}
[[ $platform == @(linux-arm64|windows-x86_64) ]] || fail "usage: test-emulated.sh linux-arm64|windows-x86_64"
ensure_built
ensure_driver
[[ $class_path == *"-$platform.jar"* ]] || exclusively build_every_platform
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

quietly emulated "$checkout/oclvision" demo
"${java}c" --release 17 -cp "$class_path" -d . "$checkout/platform/src/emulated/java/HogAndWarp.java"
"$java" -cp "$class_path:." HogAndWarp oclvision-demo/scene.png >native.txt
"run_on_$platform" HogAndWarp oclvision-demo/scene.png | tee emulated.txt
[[ $(grep -c person native.txt) == 5 ]] || fail "this machine did not find the five people"
diff native.txt emulated.txt >&2 || fail "$platform gave other results than this machine"
say "$platform gave the same results as this machine"
