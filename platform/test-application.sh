#!/usr/bin/env bash
# Builds and runs application/ outside the checkout, with a Maven repository of its own that holds
# only what would be published. ./test.sh --full calls it after "mvn verify".
set -euo pipefail

maven=${1:?usage: test-application.sh MAVEN JAVA}
java=${2:?usage: test-application.sh MAVEN JAVA}
checkout=$(readlink -f "$(dirname "$0")/..")
version=$(sed -n 's/^version=//p' "$checkout/platform/target/maven-archiver/pom.properties")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

fail() {
  echo "test-application.sh: $1" >&2
  exit 1
}

publish() {
  local name=$1-$version repository=$folder/repository/org/oclvision/$1/$version
  mkdir -p "$repository"
  cp "$2/$name"*.jar "$repository"
  cp "$2/.flattened-pom.xml" "$repository/$name.pom"
}

finds_the_people() {
  local count
  count=$("$java" "$@" oclvision-demo/scene.png)
  [[ $count == 5 ]] || fail "found $count people instead of 5, with $*"
}

publish oclvision "$checkout/target"
publish oclvision-platform "$checkout/platform/target"
cp -r "$checkout/platform/application/." "$folder"
cd "$folder"
"$maven" --batch-mode --quiet -Dmaven.repo.local="$folder/repository" -Doclvision.version="$version" \
  compile dependency:copy-dependencies

! compgen -G 'target/dependency/opencv*' || fail "OpenCV must stay optional"
bytes=$(cat target/dependency/*.jar | wc -c)
((bytes < 8000000)) || fail "the class path has $bytes bytes, and must stay under 8 MB"

"$checkout/oclvision" demo >/dev/null
finds_the_people --enable-native-access=ALL-UNNAMED -cp 'target/classes:target/dependency/*' example.CountPeople
finds_the_people --enable-native-access=org.bytedeco.javacpp --module-path target/classes:target/dependency \
  --add-modules ALL-MODULE-PATH --module example/example.CountPeople
echo "The application ran on the class path and the module path, with $bytes bytes of jars."
