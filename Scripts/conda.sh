# Sourced by common.sh: makes and enters build/conda/env, which holds conda-forge's ParaView.

conda_files=$root/Plugin/Packaging/conda
only_conda_forge=(--override-channels -c conda-forge)

find_conda() {
  type -P micromamba || type -P mamba || type -P conda || {
    echo "--conda needs micromamba, mamba or conda on the PATH. micromamba is one file, and needs no" \
      "root: see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
    return 1
  }
}

# Argument: the program. The lock names no host, so that it holds for any mirror.
create_from_lock() {
  local address list=$root/build/conda/explicit.txt
  address=$("$1" search "${only_conda_forge[@]}" --json paraview |
    sed -nE 's|.*"url": "(.*)/linux-64/.*|\1|p' | sort -u)
  { echo @EXPLICIT && sed -e '/^#/d' -e "s|^|$address/|" "$conda_files/linux-64.lock"; } >"$list"
  "$1" create -y -q -p "$CONDA_PREFIX" --file "$list"
}

enter_conda_environment() {
  local conda wanted stamp=$root/build/conda/env/made-from.txt log=$root/build/conda/solve.log
  export CONDA_PREFIX=$root/build/conda/env
  wanted=$(cat "$conda_files/packages.txt" "$conda_files/linux-64.lock")
  if [[ ! -f $stamp || $(<"$stamp") != "$wanted" ]]; then
    conda=$(find_conda)
    echo "Making $CONDA_PREFIX with $conda: about 700 MB to fetch, and 3.5 GB on the disk."
    # What was built against the last environment goes with it.
    rm -rf "$root/build/conda"
    mkdir -p "$root/build/conda"
    if ! "$conda" create -y -p "$CONDA_PREFIX" "${only_conda_forge[@]}" \
      --file "$conda_files/packages.txt" &>"$log"; then
      echo "packages.txt could not be installed by name (see $log)."
      [[ $(uname -sm) == "Linux x86_64" ]]
      echo "Taking the builds in linux-64.lock."
      rm -rf "$CONDA_PREFIX"
      create_from_lock "$conda"
    fi
    echo "$wanted" >"$stamp"
  fi
  export PATH=$CONDA_PREFIX/bin:$PATH CC=gcc CXX=g++
}

# Argument: a CMake preset that inherits from "conda".
install_into_conda() {
  enter_conda_environment
  build "$1"
  cmake --build --preset "$1" --target install >/dev/null
}
