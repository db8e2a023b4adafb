# shellcheck shell=bash
# Drives a program that answers each line of its input with one of its own. It ends with its input,
# and so with the test.

# begin OPTIONS COMMAND...: starts it, and sets `pid` from its first line.
begin() {
  rm -f requests answers && mkfifo requests answers
  CTXSAN_OPTIONS=top=0:output=%p.prof:$1 "${@:2}" <requests >answers &
  job=$!
  exec 8>requests 9<answers
  read -r pid <&9 && [[ $pid -gt 0 ]]
}

ask() {
  local answer
  echo "$1" >&8 && read -r answer <&9 && [[ $answer == ok ]]
}

# finish: it must exit with 0, and have nothing more to say.
finish() {
  exec 8>&-
  ! read -r <&9 && wait "$job"
}

# refused ARGUMENT...: prints the error of a command that must fail with status 2.
refused() {
  local status=0
  "$@" 2>&1 || status=$?
  [[ $status == 2 ]]
}
