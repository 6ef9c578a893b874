#!/usr/bin/env bash
# Installs levelscope outside the checkout in each supported way, and writes a report with each installation.
# It needs the wheel in dist/ and a complete build/. `./dev test` runs this.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$root/examples/levels" levels
unset PYTHONPATH

# Puts the distribution's own libstdc++ and libgcc_s ahead of the compiler's.
run_on_system_libraries() { LD_LIBRARY_PATH=/usr/lib/$(uname -m)-linux-gnu "$@"; }

# install_package PYTHON REQUIREMENT [PIP_OPTION...]
install_package() {
  rm -rf venv
  "$1" -m venv --without-pip venv
  "$root/build/venv/bin/pip" --python venv/bin/python install --quiet --disable-pip-version-check --no-compile "${@:2}"
}

check_package() {
  run_on_system_libraries venv/bin/levelscope report levels --quiet -o command.html
  run_on_system_libraries venv/bin/python - <<'PYTHON'
from pathlib import Path

import levelscope

result = levelscope.report("levels", output="python.html", quiet=True)
assert len(result.metrics) == len(list(Path("levels").glob("*/*.txt")))
assert Path("python.html").read_bytes() == Path("command.html").read_bytes()
assert (Path(levelscope.__file__).parent / "py.typed").is_file()
PYTHON
  echo "$1 installs under $(venv/bin/python --version) and writes reports."
}

wheel=$(ls "$root"/dist/levelscope-*-abi3-*.whl)
install_package "$root/build/venv/bin/python" "${wheel}[encoders]"
check_package "The wheel"
venv/bin/python -c 'from levelscope import _study_runtime; assert _study_runtime.library()'
# This machine has the libraries that the wheel was built on, so a missing one would not fail above.
system_libraries='linux-vdso|ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z|atomic)\.so'
if ldd venv/lib/python*/site-packages/levelscope/{_core*.so,levelscope,lib*.so.*} | grep '=>' |
  grep -Ev "levelscope\.libs|$system_libraries"; then
  echo "The wheel lacks the libraries above." >&2
  exit 1
fi

if python3.15 -c '' 2>/dev/null; then
  install_package python3.15 "$wheel"
  check_package "The wheel"
else
  echo "python3.15 is not on the PATH, so the wheel was not checked under it." >&2
  [[ ${CI:-} != true ]]
fi

cmake --install "$root/build" --prefix prefix >/dev/null
run_on_system_libraries prefix/bin/levelscope report levels --quiet -o installed.html
cmp installed.html command.html
cmake -G Ninja -S "$root/examples/c" -B example -DCMAKE_PREFIX_PATH="$work/prefix" >/dev/null
cmake --build example >/dev/null
run_on_system_libraries example/fresh_levels >/dev/null
echo "The program and liblevelscope.so run after cmake --install."

# This compiles the last commit from scratch. A build type without flags halves the time.
install_package "$root/build/venv/bin/python" "git+file://$root" --config-settings cmake.build-type=None \
  --config-settings cmake.define.CMAKE_UNITY_BUILD_BATCH_SIZE=48
check_package "The git URL"
