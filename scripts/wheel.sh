#!/usr/bin/env bash
# Packs what is built in build/ into a wheel in dist/, with the libraries that it needs. `./dev wheel` runs this.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/build/venv/bin:$PATH # auditwheel needs a newer patchelf than Debian 12 has.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install build --component python --strip --prefix "$work/files" >/dev/null
# These are loaded on first use, so auditwheel cannot see that they are needed.
for name in dnnl archive; do
  library=$(readlink -e "$("${CC:-cc}" -print-file-name="lib$name.so")" || true)
  if [[ -n $library ]]; then
    cp "$library" "$work/files/levelscope/$(patchelf --print-soname "$library")"
  else
    echo "lib$name is not installed, so this wheel will need it from the user's system." >&2
  fi
done
patchelf --add-rpath '$ORIGIN' "$work"/files/levelscope/{levelscope,_core*.so}
# pyproject.toml describes the wheel; only its own CMake run is switched off, so that nothing is compiled twice.
pip wheel . --quiet --disable-pip-version-check --no-deps --no-build-isolation --wheel-dir "$work" \
  --config-settings wheel.cmake=false --config-settings wheel.platlib=true \
  --config-settings "wheel.packages=$work/files/levelscope"

rm -f dist/levelscope-*.whl
if ! auditwheel repair --wheel-dir dist "$work"/levelscope-*.whl >"$work/log" 2>&1; then
  cat "$work/log" >&2
  exit 1
fi
ls dist/levelscope-*.whl
