#!/usr/bin/env bash
# Lays out each platform's jar under target/native-jars: its library and a module descriptor.
set -euo pipefail

script=$(cd "$(dirname "$0")" && pwd)/stage-natives.sh
cd "${script%/*}/../target"
bindings=org/oclvision/internal/bindings
for libraries in "native/$bindings"/*; do
  platform=${libraries##*/}
  jar=native-jars/$platform
  mkdir -p "$jar/$bindings"
  cp -pR "$libraries" "$jar/$bindings"
  if [[ ! $jar/module-info.class -nt $script ]]; then
    echo "open module org.oclvision.${platform/-/.} {}" >native-jars/module-info.java
    "${JAVA_HOME:?}/bin/javac" --release 17 -d "$jar" native-jars/module-info.java
  fi
done
