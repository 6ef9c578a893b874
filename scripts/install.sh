# What ./dev needs on a machine, and how it gets there. Each function returns at once if nothing is missing.

BUILD_PACKAGES=(
  ninja-build pkg-config ca-certificates
  libcli11-dev libutfcpp-dev libhwy-dev libeigen3-dev libboost-dev libboost-math-dev
  libtomlplusplus-dev nlohmann-json3-dev libsimdjson-dev libpugixml-dev libpng-dev zlib1g-dev libzstd-dev
  libarchive-dev libdnnl-dev libxxhash-dev liblbfgs-dev
)
TEST_PACKAGES=(git libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev fonts-dejavu-core librsvg2-bin)
PYTHON=python$(<.python-version)
# The formatting is that of this version. From 22 on, clang-tidy also skips system headers, which saves minutes.
CLANG_VERSION=22

# Elsewhere, and in the environment of environment.yml, CMake names whatever is missing.
uses_apt() {
  command -v apt-get >/dev/null && [[ ${CONDA_DEFAULT_ENV:-} != levelscope ]]
}

apt_get() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"
}

install_debian_packages() {
  uses_apt || return 0
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  if ! { apt_get update && apt_get install -y --no-install-recommends "${missing[@]}" >/dev/null; }; then
    echo "Could not install them. Run this as root, or use environment.yml, which needs no root:" >&2
    echo "  apt-get install ${missing[*]}" >&2
    exit 1
  fi
}

require_python() {
  "$PYTHON" -c '' 2>/dev/null && return 0
  echo "This needs $PYTHON. Get it with: conda env create -f environment.yml && conda activate levelscope" >&2
  exit 1
}

# Debian 12 has no ONNX Runtime. The build on PyPI runs on its libstdc++; conda-forge's does not.
install_onnx_runtime() {
  [[ -d build/onnxruntime/onnxruntime ]] && return 0
  uses_apt || return 0
  echo "Installing ONNX Runtime into build/onnxruntime"
  "$PYTHON" -m pip install --quiet --no-deps --no-compile --root-user-action ignore --target build/onnxruntime onnxruntime ||
    echo "ONNX Runtime is not installed. Image encoders will need it in LEVELSCOPE_ONNXRUNTIME."
}

# Debian 12's GCC, CMake and Node.js are too old. CMake checks the versions of those on the PATH.
install_build_tools() {
  if ! command -v cmake >/dev/null; then
    echo "This needs CMake 4.4. Get it with: conda env create -f environment.yml && conda activate levelscope" >&2
    exit 1
  fi
  install_debian_packages "${BUILD_PACKAGES[@]}"
  install_onnx_runtime
}

install_test_tools() {
  local browsers=()
  command -v chromium >/dev/null || browsers+=(chromium)
  command -v firefox-esr >/dev/null || command -v firefox >/dev/null || browsers+=(firefox-esr)
  install_debian_packages "${TEST_PACKAGES[@]}" "${browsers[@]}"
}

# Installs a list into build/venv; further arguments go to pip. A copy of the list records what is installed.
install_python_packages() {
  local list=$1 record=build/venv/${1//\//-}
  cmp -s "$list" "$record" && return 0
  require_python
  [[ -x build/venv/bin/pip ]] || "$PYTHON" -m venv build/venv
  echo "Installing the Python packages of $list"
  build/venv/bin/pip install --quiet --no-compile --requirement "$list" "${@:2}"
  cp "$list" "$record"
}

clang_tool() {
  command -v "clang-$1-$CLANG_VERSION" || command -v "clang-$1"
}

install_lint_tools() {
  install_build_tools
  install_test_tools
  install_python_packages tests/requirements.txt
  if uses_apt && ! { command -v "clang-tidy-$CLANG_VERSION" && command -v "clang-format-$CLANG_VERSION"; } >/dev/null; then
    apt_get update
    local suffix=-$CLANG_VERSION
    apt-cache show "clang-tidy$suffix" >/dev/null 2>&1 || suffix=
    install_debian_packages "clang-tidy$suffix" "clang-format$suffix"
  fi
  if [[ ! web/node_modules/.package-lock.json -nt web/package-lock.json ]]; then
    npm --prefix web ci --ignore-scripts --no-audit --no-fund --loglevel=error
  fi
}
