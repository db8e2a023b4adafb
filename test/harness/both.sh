#!/bin/bash
# Builds a program as ./native and ./watched, or runs the two and fails unless they behave alike.
#   both.sh build STOCK_COMPILER OUR_COMPILER OUR_FLAG ARGUMENT...
#   both.sh run ARGUMENT...
set -euo pipefail

if [[ $1 == build ]]; then
    "$2" "${@:5}" -o native
    exec "$3" "$4" "${@:5}" -o watched
fi
for program in native watched; do
    "./$program" "${@:2}" >"$program.out" 2>&1 ||
        { echo "$program ended with status $?" | cat "$program.out" - >&2; exit 1; }
done
diff native.out watched.out >&2
