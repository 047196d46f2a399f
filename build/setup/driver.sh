# shellcheck shell=bash
# Puts PoCL, which runs OpenCL on the CPU, into .tools/ when the machine has no OpenCL device.

: "${tools:?}" "${java:?}"
pocl=$tools/pocl
# Holds "system" or "pocl", then the machine's drivers at the time of that choice.
driver_choice=$tools/driver

system_drivers() { echo "${OCL_ICD_FILENAMES-}" "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"/*.icd; }

# A driver's file proves nothing: Mesa installs one on machines without a GPU.
has_device() {
  "$java" -cp "${class_path:?}" org.oclvision.cli.Main devices >"$tools/devices.log" 2>&1 </dev/null
}

use_pocl() {
  export OCL_ICD_VENDORS=$pocl/etc/OpenCL/vendors
  local libraries=$pocl/usr/lib/x86_64-linux-gnu
  if [[ -d $libraries ]]; then
    export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  fi
}

pocl_works() { [[ -d $pocl ]] && (use_pocl && has_device); }

# With lists and archives of its own, apt-get needs no root and leaves the system as it is.
# Takes a folder, a list of packages and options.
download_debian_packages() {
  local apt=(apt-get -o "Dir::State::Lists=$1/lists" -o "Dir::Cache=$1" -o "Dir::Cache::Archives=$1/archives"
    -o Debug::NoLocking=true -o "APT::Sandbox::User=$(id -un)" "${@:3}")
  local packages
  read -r -a packages <<<"$2"
  mkdir -p "$1"/{lists,archives}/partial
  "${apt[@]}" update || true
  "${apt[@]}" install -y --download-only --reinstall --no-install-recommends "${packages[@]}"
}

is_installed() { [[ $(dpkg-query -W -f ' ${db:Status-Status}' "$1" 2>/dev/null) == *" installed"* ]]; }

unpack_debian_pocl() {
  local downloads=$tools/apt archive name
  has apt-get && has dpkg-deb || return 1
  say "no OpenCL device was found; unpacking the distribution's PoCL, a CPU device, into $pocl"
  rm -rf "$pocl" "$downloads"
  quietly install download_debian_packages "$downloads" pocl-opencl-icd || return 1
  for archive in "$downloads"/archives/*.deb; do
    name=$(dpkg-deb --field "$archive" Package)
    # An upgrade of something installed, such as the C library, must not shadow the system's.
    if [[ $name == pocl-opencl-icd ]] || ! is_installed "$name"; then
      dpkg-deb --extract "$archive" "$pocl" || return 1
    fi
  done
  rm -rf "$downloads"
}

install_conda_pocl() { rm -rf "$pocl" && install_conda_packages "$pocl" pocl-cpu=7.1; }

choose_driver() {
  local choice=pocl
  if has_device; then
    choice=system
  elif ! grep -q "no OpenCL device was found" "$tools/devices.log"; then
    fail "listing the devices failed: $(head -n 5 "$tools/devices.log")"
  elif ! pocl_works && ! { unpack_debian_pocl && pocl_works; } && ! { install_conda_pocl && pocl_works; }; then
    { install_system_packages pocl && has_device; } ||
      fail "there is no OpenCL device, and PoCL could not be installed; install it or your GPU's driver"
    choice=system
  fi
  echo "$choice $(system_drivers)" >"$driver_choice"
}

driver_is() { [[ -f $driver_choice && $(<"$driver_choice") == "$1 $(system_drivers)" ]]; }

# Looks again only when the machine's drivers change, so a GPU installed later takes over.
ensure_driver() {
  driver_is system && return
  { driver_is pocl && [[ -d $pocl ]]; } || exclusively choose_driver
  driver_is system || use_pocl
}
