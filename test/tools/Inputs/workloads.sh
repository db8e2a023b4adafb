#!/bin/sh
# Two tiny workloads for the benchmark. With DIFFER=1, a sampled run prints something else.
set -eu
case $1 in
  list) printf '%s\n' first second ;;
  source) dirname "$0" ;;
  build)
    # shellcheck disable=SC2086
    "$CC" $CFLAGS "$(dirname "$0")/workload.c" -o "$3/$2"
    ;;
  run)
    name=$2
    cd "$3"
    shift 3
    case ${DIFFER-no}:$CTXSAN_OPTIONS in 1:*sample=*) echo different ;; esac
    exec "$@" "./$name" "$WORKLOAD_SCALE"
    ;;
esac
