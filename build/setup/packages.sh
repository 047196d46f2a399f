# shellcheck shell=bash
# Brings missing programs: from the system's package manager, or from conda-forge into .tools/.

: "${tools:?}"
PATH=$PATH:$tools/programs/bin

first_installed() {
  local name
  for name; do
    has "$name" && echo "$name" && return
  done
  return 1
}

# The package that holds a program, for one package manager.
package_of() {
  case $1:$2 in
    apt-get:pocl) echo pocl-opencl-icd ;;
    apt-get:aarch64-linux-gnu-g++) echo g++-aarch64-linux-gnu ;;
    apt-get:x86_64-w64-mingw32-g++) echo g++-mingw-w64-x86-64-posix ;;
    apt-get:qemu-aarch64-static) echo qemu-user-static ;;
    apt-get:wine) echo wine wine64 ;;
    dnf:g++) echo gcc-c++ libstdc++-static ;;
    zypper:g++) echo gcc-c++ ;;
    pacman:g++) echo gcc ;;
    dnf:clang-*) echo clang-tools-extra ;;
    zypper:clang-* | conda:clang-tidy) echo clang-tools ;;
    pacman:clang-*) echo clang ;;
    dnf:shellcheck | zypper:shellcheck) echo ShellCheck ;;
    *) echo "$2" ;;
  esac
}

packages_of() {
  local manager=$1 program
  shift
  for program; do package_of "$manager" "$program"; done | tr ' ' '\n' | sort -u
}

# Asks on the terminal; without one, the answer is no.
agrees() {
  local answer
  [[ -t 0 && -t 2 ]] && read -r -p "oclvision: $1 [y/N] " answer && [[ $answer == [yY]* ]]
}

# Uses the system's package manager, as root or after asking.
install_system_packages() {
  local manager packages install as_root=()
  manager=$(first_installed apt-get dnf zypper pacman) || return 1
  mapfile -t packages < <(packages_of "$manager" "$@")
  case $manager in
    apt-get) install=(apt-get install -y --no-install-recommends) ;;
    pacman) install=(pacman -S --needed --noconfirm) ;;
    *) install=("$manager" install -y) ;;
  esac
  if ((EUID != 0)); then
    if ! { has sudo && agrees "install ${packages[*]} with sudo $manager?" && sudo -v; }; then
      say "as root, this would bring what is missing: ${install[*]} ${packages[*]}"
      return 1
    fi
    as_root=(sudo)
  fi
  say "installing ${packages[*]} with $manager"
  if [[ $manager == apt-get ]]; then
    # One unreachable source fails the update, though the others may hold all that we need.
    "${as_root[@]}" apt-get update >"$tools/apt-update.log" 2>&1 </dev/null || true
  fi
  quietly install "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive "${install[@]}" "${packages[@]}"
}

# Installs packages into a folder, which needs no root.
install_conda_packages() {
  local folder=$1 conda verb=create
  shift
  conda=$(first_installed micromamba mamba conda) || return 1
  [[ -d $folder/conda-meta ]] && verb=install
  say "installing $* from conda-forge into $folder"
  quietly install "$conda" "$verb" --yes --prefix "$folder" --override-channels --channel conda-forge "$@"
}

require_programs() {
  local program missing=() packages
  for program; do has "$program" || missing+=("$program"); done
  ((${#missing[@]})) || return 0
  install_system_packages "${missing[@]}" && return
  # A compiler from conda-forge would not find the system's C library.
  mapfile -t packages < <(packages_of conda "${missing[@]}")
  [[ " ${missing[*]} " != *"g++ "* ]] && install_conda_packages "$tools/programs" "${packages[@]}" && return
  fail "cannot go on without: ${missing[*]}"
}

# The stamp is written last, and holds the folder because conda's files have it built in.
install_for_tests() {
  local folder=$tools/$1
  shift
  [[ -f $folder/installed && $(<"$folder/installed") == "$folder $*" ]] && return
  rm -rf "$folder"
  install_conda_packages "$folder" "$@" || return 1
  echo "$folder $*" >"$folder/installed"
}

# Takes a folder's name in .tools/ and conda's packages. Fails without them, which ends a run in CI.
ensure_for_tests() {
  exclusively install_for_tests "$@" && return
  local problem="could not install $1, which takes micromamba, mamba or conda, and conda-forge"
  [[ ${CI-} != true ]] || fail "$problem"
  say "$problem; its tests are left out"
  return 1
}

# FFmpeg's device library, which the camera's test loads, links to these.
ensure_camera_libraries() {
  local found
  found=$(PATH=$PATH:/sbin ldconfig -p)
  [[ $found == *libpulse.so.0* && $found == *libasound.so.2* && $found == *libxcb-shm.so.0* ]] ||
    { has apt-get && install_system_packages libasound2 libpulse0 libxcb-shm0; }
}
