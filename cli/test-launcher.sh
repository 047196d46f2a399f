#!/usr/bin/env bash
# Runs ./oclvision as people do: through a link, from another folder, under an ASCII locale.
# An argument names another launcher, such as an archive's.
set -euo pipefail

launcher=$(readlink -f "${1:-$(dirname "$0")/../oclvision}")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
ln -s "$launcher" link

expect() {
  [[ $2 == "$3" ]] && return
  printf '%s: expected\n%s\nbut got\n%s\n' "$1" "$3" "$2" >&2
  exit 1
}

./link demo >/dev/null
mv oclvision-demo/scene.png "a café.png"
printf 'BM\0\0\0\0\0\0 and no more' >cut.bmp
status=0
LC_ALL=C ./link detect cut.bmp "a café.png" --threshold 99 --draw drawn >out 2>err || status=$?

expect "the status" "$status" 1
expect "standard output" "$(<out)" '{"file":"a café.png","frame":0,"detections":[]}'
expect "standard error" "$(sed '/^Device /d' err)" \
  "oclvision: cut.bmp: the BMP data is cut off, damaged or of an unsupported kind"
expect "the drawings" "$(ls drawn)" "a café.png"

# A locale that is not installed, as over SSH, is an ASCII one too.
for language in C xx_XX.UTF-8; do
  env -u LC_ALL -u LC_CTYPE LANG=$language ./link warp "a café.png" --rotate 1.5 -o "à $language.png" 2>/dev/null
done
cmp "à C.png" "à xx_XX.UTF-8.png"
