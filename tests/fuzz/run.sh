#!/bin/bash
# Fuzzes the parsers under AddressSanitizer and UndefinedBehaviorSanitizer: run.sh [SECONDS [PARSER...]]
# Needs `./dev build` first, and Debian's clang-22 and libclang-rt-22-dev. Copy what it finds from build/fuzz into
# corpus/PARSER/, which test_io replays.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-60}
parsers=("${@:2}")
[ ${#parsers[@]} -gt 0 ] || mapfile -t parsers < <(ls tests/fuzz/corpus)

mkdir -p build/fuzz
for source in tests/fuzz/fuzzer.cpp src/io/*.cpp src/io/*/*.cpp src/system/byte_stream.cpp; do
  echo "#include \"$PWD/$source\""
done >build/fuzz/all.cpp
# Clang would take the system's libstdc++, which may be older than the one that built the libraries.
standard_library=$(dirname "$(g++ -print-file-name=libstdc++.so)")
"${CLANG:-clang++-22}" --gcc-install-dir="$(dirname "$(g++ -print-libgcc-file-name)")" -std=c++23 -O1 \
  -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS \
  -DLEVELSCOPE_LIBARCHIVE_DIRECTORY='"/usr/lib"' -Iinclude -Isrc build/fuzz/all.cpp \
  build/src/{game/liblevelscope_game,system/liblevelscope_system,core/liblevelscope_core}.a \
  -L"$standard_library" -Wl,-rpath,"$standard_library" -ltomlplusplus -lsimdjson -lpugixml -lpng -lz -lzstd \
  -o build/fuzz/fuzzer

status=0
for parser in "${parsers[@]}"; do
  mkdir -p "build/fuzz/$parser"
  PARSER=$parser build/fuzz/fuzzer -max_total_time="$seconds" -max_len=2048 -timeout=30 \
    -artifact_prefix="build/fuzz/$parser-" "build/fuzz/$parser" "tests/fuzz/corpus/$parser" \
    2>"build/fuzz/$parser.log" || status=1
  echo "$parser: $(tail -1 "build/fuzz/$parser.log")"
done
exit $status
