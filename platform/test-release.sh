#!/usr/bin/env bash
# Builds a release of the last commit twice, from clones outside the checkout, and tries it as
# users would: the jars, the examples and the archive. ./test.sh --full calls it.
set -euo pipefail

checkout=$(readlink -f "$(dirname "$0")/..")
# shellcheck source=build/setup/common.sh
source "$checkout/build/setup/common.sh"

exclusively require_programs git unzip aarch64-linux-gnu-g++ x86_64-w64-mingw32-g++
exclusively find_maven
ensure_built
ensure_driver
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
first=$folder/first
second="$folder/a second/clone"
repository=$folder/repository
maven_options=(--batch-mode --no-transfer-progress "-Dmaven.repo.local=$repository")
export MAVEN_OPTS="${MAVEN_OPTS-} -XX:TieredStopAtLevel=1"

# The usual local repository saves downloads. It serves no snapshot, and so no jar of ours.
if [[ -d ~/.m2/repository && ! -f ~/.m2/settings.xml ]]; then
  maven_options+=(--settings "$checkout/platform/borrowing-settings.xml")
fi

# Takes a folder, a goal and the repository to clone.
build_clone() {
  git clone --quiet "file://$3" "$1"
  quietly release "$maven" "${maven_options[@]}" --file "$1/build" --projects :oclvision-cli --also-make \
    -Prelease,archive -Dmaven.test.skip=true "$2"
}

products() { (cd "$1" && sha256sum {.,platform}/target/{*.jar,.flattened-pom.xml} cli/target/*.tar.gz); }

check_jars() {
  local jar bytes platform
  for platform in linux-x86_64 linux-arm64 windows-x86_64; do
    jar=$(echo "$first"/target/oclvision-*-"$platform".jar)
    [[ $(unzip -Z1 "$jar") == *"/$platform/"*jnioclvision.* ]] || fail "$jar lacks its library"
    [[ $("$java" --module-path "$jar" --list-modules) == *"org.oclvision.${platform/-/.}"[@\ ]* ]] ||
      fail "$jar lacks its module descriptor"
  done
  for jar in "$first"/{.,platform,cli}/target/*.jar; do
    unzip -p "$jar" >"$folder/contents"
    ! grep -aqF -e "$folder" -e "$HOME/." -e /usr/lib/jvm "$folder/contents" ||
      fail "$jar holds a path of this machine"
  done
  bytes=$(cat "$first"/{.,platform}/target/*.jar | wc -c)
  ((bytes < 5000000)) || fail "our jars have $bytes bytes, and must stay under 5 MB"
  say "our jars have $bytes bytes, with sources and Javadoc"
}

check_archive() {
  local jdk
  jdk=$(dirname "$(readlink -f "$(command -v "${java}c")")")
  "$jdk/jlink" --add-modules java.se,jdk.unsupported --output "$folder/jre"
  mkdir "$folder/un packed"
  tar -xf "$first"/cli/target/*.tar.gz -C "$folder/un packed"
  rm -rf "$first" "$second"
  JAVA_HOME=$folder/jre "$checkout/cli/test-launcher.sh" "$folder/un packed"/*/bin/oclvision
}

say "a release from a clone, into an empty repository"
build_clone "$first" install "$checkout"
check_jars
say "the same bytes from another folder, time zone and umask"
(umask 002 && TZ=Asia/Kathmandu build_clone "$second" verify "$first")
diff <(products "$first") <(products "$second") >&2 || fail "the two builds differ"
cp -r "$first/examples" "$folder/examples"
say "the archive, with only a JRE"
check_archive
"$checkout/examples/test.sh" "$folder/examples" "$repository" "${maven_options[@]}"
