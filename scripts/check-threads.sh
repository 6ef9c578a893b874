#!/usr/bin/env bash
# Runs each parallel part of a program that was built with ThreadSanitizer: check-threads.sh PROGRAM
set -euo pipefail
program=$(realpath "$1")
levels=$(realpath "$(dirname "$0")/../examples/levels")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# ThreadSanitizer cannot map its shadow memory under the address randomisation of recent kernels.
launcher=(setarch --addr-no-randomize)
"${launcher[@]}" true 2>/dev/null || launcher=()
run_command() { TSAN_OPTIONS=halt_on_error=1 "${launcher[@]}" "$program" "$@" --quiet --threads 2 >/dev/null; }

run_command generate ga -n 8 --width 24 --generations 3 --playable -o levels/ga
run_command generate markov --train "$levels/cliffs" -n 8 --width 24 -o levels/markov
run_command report levels/ga --reference levels/markov -o report.html
run_command play levels
run_command similar levels --metric ncd --top 2
run_command sweep markov --train levels/ga --param order=1,2 -n 4 --metrics structure
echo "ThreadSanitizer found no data race."
