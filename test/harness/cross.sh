#!/bin/bash
# Runs a compiler for the processor in CTXSAN_TEST_CROSS. A program that it links moves into a folder
# beside it, and a script that runs it under QEMU takes its place, so binfmt_misc is not needed.
#   cross.sh COMPILER ARGUMENT...
set -euo pipefail

triple=$CTXSAN_TEST_CROSS-linux-gnu
"$1" --target="$triple" "${@:2}"

output=a.out previous=''
for argument; do
    [[ $argument != @(-c|-S|-E|-r|-shared|-fsyntax-only) ]] || exit 0
    [[ $previous != -o ]] || output=$argument
    previous=$argument
done
[[ -f $output ]] || exit 0
program=$(realpath "$output").elf/$(basename "$output")
mkdir -p "${program%/*}"
mv "$output" "$program"
# The architecture's own way to sign pointers is slow to emulate.
printf '#!/bin/bash\nexec qemu-%s -cpu max,pauth-impdef=on -L /usr/%s %q "$@"\n' \
    "$CTXSAN_TEST_CROSS" "$triple" "$program" >"$output"
chmod +x "$output"
