# shellcheck shell=bash
# Puts the other drivers that the tests run on into .tools/, where nothing else sees them.

: "${tools:?}"

packages_of_driver() {
  case $1 in
    pocl7) echo pocl-cpu=7.1 ;;
    intel-cpu) echo intel-opencl-rt=2026.2 ;;
    # Later releases have no emulator, and a later tbb needs a newer libstdc++ than the JVM loads.
    fpga-emulator) echo intel-opencl-rt=2023.2.0 tbb=2021.10 ;;
  esac
}

# The stamp is written last, and holds the folder because conda's files have it built in.
install_test_driver() {
  local folder=$tools/$1 packages
  read -r -a packages < <(packages_of_driver "$1")
  [[ -f $folder/installed && $(<"$folder/installed") == "$folder ${packages[*]}" ]] && return
  [[ $1 == pocl7 ]] || say "$1 comes under Intel's own licence, which is not an open-source one"
  rm -rf "$folder"
  install_conda_packages "$folder" "${packages[@]}" || return 1
  echo "$folder ${packages[*]}" >"$folder/installed"
}

# Fails if the driver cannot be had, which ends a run in CI.
ensure_test_driver() {
  exclusively install_test_driver "$1" && return
  local problem="could not install $1, which takes micromamba, mamba or conda, and conda-forge"
  [[ ${CI-} != true ]] || fail "$problem"
  say "$problem; its tests are left out"
  return 1
}

# Runs a command that sees pocl7 or intel-cpu, and no other device.
on_test_driver() (
  local folder=$tools/$1
  unset OCL_ICD_FILENAMES OCLVISION_DEVICE
  export OCL_ICD_VENDORS=$folder/etc/OpenCL/vendors
  if [[ $1 == intel-cpu ]]; then
    # Otherwise the JVM loads the system's first, which may be too old for the driver.
    export LD_PRELOAD=$folder/lib/libstdc++.so.6
  fi
  "${@:2}"
)
