# shellcheck shell=bash
# Builds the library and the command line when they are missing or older than their sources.

: "${checkout:?}" "${tools:?}" "${java:?}"
class_path_file=$checkout/cli/target/classpath.txt
build_stamp=$checkout/target/launcher.stamp
native_sources=(native src/bindings build/src cppbuild.sh pom.xml)
other_sources=(kernels src/main build/pom.xml {platform,cli}/{pom.xml,src/main})

require_jdk() {
  local version
  version=$("${java}c" -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p') || true
  ((${version:-0} >= 17)) ||
    fail "this needs a JDK, 17 or later, on PATH or in JAVA_HOME (Debian: apt install default-jdk-headless)"
}

find_maven() {
  maven=mvn
  has mvn && return
  maven=$checkout/mvnw
  export MAVEN_USER_HOME=$tools/maven
  compgen -G "$MAVEN_USER_HOME/wrapper/dists/*/*/bin/mvn" >/dev/null && return
  # Without unzip the wrapper fetches another archive than the one whose checksum it knows.
  require_programs unzip
  say "installing Maven into $MAVEN_USER_HOME"
  quietly maven "$maven" --version && return
  maven=mvn
  install_system_packages maven || fail "cannot go on without Maven"
}

run_maven() {
  "$maven" --batch-mode --no-transfer-progress --file "$checkout/build/pom.xml" "$@"
}

# Folders count too, so that a deleted file is a change.
changed_since_build() {
  [[ ! -f $build_stamp || $(cd "$checkout" && find "$@" -newer "$build_stamp" -print -quit) ]]
}

# Sets $class_path, and fails if a jar has gone or the checkout has moved.
read_class_path() {
  local jars jar
  [[ -f $class_path_file ]] || return 1
  class_path=$(<"$class_path_file")
  IFS=: read -r -a jars <<<"$class_path"
  [[ ${jars[0]-} -ef $checkout/cli/target/oclvision-cli.jar ]] || return 1
  for jar in "${jars[@]}"; do [[ -f $jar ]] || return 1; done
}

is_built() { read_class_path && ! changed_since_build "${native_sources[@]}" "${other_sources[@]}"; }

build() {
  local keep_native=true
  is_built && return
  require_jdk
  if ! read_class_path || changed_since_build "${native_sources[@]}"; then
    keep_native=false
    require_programs g++ cmake make
    # CMake refuses a folder that was configured in another place.
    grep -qsFx "CMAKE_HOME_DIRECTORY:INTERNAL=$checkout/native" "$checkout"/target/cppbuild/*/CMakeCache.txt ||
      rm -rf "$checkout/target/cppbuild"
  fi
  find_maven
  if [[ -f $build_stamp ]]; then
    say "building what has changed"
  else
    say "building, and downloading the Java libraries; this takes a minute or two"
  fi
  # Stamped before the build, so that a file saved during it counts as changed.
  touch "$tools/build.started"
  quietly build run_maven --quiet -Dmaven.test.skip=true -Dnative.skip=$keep_native package ||
    fail "the build failed"
  mv "$tools/build.started" "$build_stamp"
  read_class_path || fail "the build left no usable class path in $class_path_file"
}

ensure_built() { is_built || exclusively build; }
