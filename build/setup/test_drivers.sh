# shellcheck shell=bash
# Puts the other drivers that the tests run on into .tools/, where nothing else sees them.

: "${tools:?}"

packages_of_driver() {
  case $1 in
    pocl5) echo pocl-cpu=5.0 ;;
    pocl7) echo pocl-cpu=7.1 ;;
    intel-cpu) echo intel-opencl-rt=2026.2 ;;
    # Later releases have no emulator, and a later tbb needs a newer libstdc++ than the JVM loads.
    fpga-emulator) echo intel-opencl-rt=2023.2.0 tbb=2021.10 ;;
  esac
}

ensure_test_driver() {
  local packages
  read -r -a packages < <(packages_of_driver "$1")
  [[ $1 == pocl? || -d $tools/$1 ]] || say "$1 comes under Intel's own licence, which is not an open-source one"
  ensure_for_tests "$1" "${packages[@]}"
}

# Runs a command that sees pocl5, pocl7 or intel-cpu, and no other device.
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
