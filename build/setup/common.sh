# shellcheck shell=bash
# The set-up that ./oclvision and ./test.sh share. They set $checkout, then source this file.
# Everything here writes to standard error, because standard output belongs to the command.

: "${checkout:?}"
tools=$checkout/.tools
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

say() { echo "oclvision: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

has() { command -v "$1" >/dev/null; }

# Runs a command in silence, and shows the end of its output only if it fails.
quietly() {
  local log=$tools/$1.log
  shift
  "$@" >"$log" 2>&1 </dev/null && return
  tail -n 30 "$log" >&2
  say "the whole output is in $log"
  return 1
}

# Runs a command while no other launcher changes the checkout.
exclusively() {
  mkdir -p "$tools" || fail "set-up needs to write to $checkout"
  {
    if has flock && ! flock --nonblock 9; then
      say "waiting for another set-up in this checkout"
      flock 9
    fi
    "$@" 9>&-
  } 9>"$tools/lock"
}

# Under an ASCII locale the JVM cannot name a file such as café.jpg.
if [[ $(locale charmap 2>/dev/null) == ANSI_X3.4-1968 ]]; then
  export LC_ALL=C.UTF-8
fi

# shellcheck source=build/setup/packages.sh
source "$checkout/build/setup/packages.sh"
# shellcheck source=build/setup/maven.sh
source "$checkout/build/setup/maven.sh"
# shellcheck source=build/setup/driver.sh
source "$checkout/build/setup/driver.sh"
