#!/usr/bin/env bash
# Runs the tests in sanitized-pass.txt on a copy of the native library that has AddressSanitizer and
# UBSan. It fails on any report, or if they leave much of a C++ file out. Build the tests first.
set -euo pipefail

checkout=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=build/setup/common.sh
source "$checkout/build/setup/common.sh"
cd "$checkout"
output=$checkout/target/sanitized
least_coverage=80

setting_of_release() { sed -n "s/^$1:[A-Z]*=//p" target/cppbuild/linux-x86_64/CMakeCache.txt; }

build_library() {
  # GCC's warnings are unreliable in instrumented code, and the release build has checked them.
  local flags=(-w -g1 --coverage -D_GLIBCXX_ASSERTIONS -fno-omit-frame-pointer
    "-fsanitize=address,undefined" -fno-sanitize-recover=all)
  cmake -S native -B "$output/build" -DCMAKE_BUILD_TYPE=Sanitized -DCMAKE_CXX_FLAGS="${flags[*]}" \
    -DOPENCL_HEADERS="$(setting_of_release OPENCL_HEADERS)" -DJDK="$(setting_of_release JDK)" \
    -DJNI_SOURCES="$(setting_of_release JNI_SOURCES)" &&
    cmake --build "$output/build" --parallel "$(nproc)" &&
    cmake --install "$output/build" --prefix "$output/native/org/oclvision/internal/bindings/linux-x86_64"
}

run_tests() (
  # The JVM needs its signals, and holds our objects by numbers that the leak checker cannot see.
  ASAN_OPTIONS=handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:detect_leaks=0
  # NVIDIA's driver maps memory into the shadow gap.
  export ASAN_OPTIONS=$ASAN_OPTIONS:protect_shadow_gap=0:log_path=$output/report
  export UBSAN_OPTIONS=print_stacktrace=1:log_path=$output/report
  # The sanitizer looks for the C++ runtime only once, before a JVM has loaded it.
  LD_PRELOAD="$(g++ -print-file-name=libasan.so) $(g++ -print-file-name=libstdc++.so)" \
    run_maven --projects :oclvision -Pfull surefire:test -Dnative.directory="$output/native" \
    -Dsurefire.includesFile="$checkout/build/sanitized-pass.txt" -Dsurefire.reportNameSuffix=sanitized
)

# This also shows that the tests loaded the right library.
check_coverage() {
  local source percent
  for source in native/*/*.cpp; do
    percent=$(gcov --no-output "$output/build/CMakeFiles/oclvision.dir/${source#native/}.o" |
      sed -n "\,^File '.*/$source',{n;s/^Lines executed:\([0-9]*\).*/\1/p}")
    say "${percent:-0}% of the lines of $source ran"
    ((${percent:-0} >= least_coverage)) || fail "build/sanitized-pass.txt must reach $least_coverage% of them"
  done
}

exclusively find_maven
quietly sanitized build_library || fail "the sanitized library did not build"
find "$output" \( -name 'report.*' -o -name '*.gcda' \) -delete
status=0
run_tests || status=$?
if compgen -G "$output/report.*" >/dev/null; then
  cat "$output"/report.* >&2
  fail "the sanitizers found a fault"
fi
((status == 0)) || fail "the tests failed on the sanitized library"
check_coverage
