# shellcheck shell=bash
# Sourced by the Dicer's tests, which set `python`.
inputs=$(dirname "${BASH_SOURCE[0]}")

# record PROFILE OPTIONS COMMAND...
record() {
    local profile=$1 options=$2
    shift 2
    CTXSAN_OPTIONS=analyses=trace:top=0:cache=32K/8,1M/16:cache_line=64:output=$profile:$options "$@"
}

verdicts() { ctxsan dice "$@" --cpu=skylake --format=json | "${python:?}" "$inputs/verdicts.py"; }
chunks() { ctxsan dice chunks "$@" --format=json | "${python:?}" "$inputs/chunks.py"; }

# Prints what a command says as it refuses bad input, which must be one line.
refusal() {
    local status=0
    (set +x && exec 2>refusal.txt && "$@") >refusal.out || status=$?
    [ "$status" = 2 ] && [ ! -s refusal.out ] && [ "$(wc -l <refusal.txt)" = 1 ] && cat refusal.txt
}
