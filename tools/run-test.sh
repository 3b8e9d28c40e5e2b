#!/usr/bin/env bash
# Runs one test file: run-test.sh FILE SELECTOR SIMULATOR GENERATOR
#
# The file's `RUN:` lines are a bash script, which starts in an empty folder. In it %s is the file, %S its folder and %t
# a scratch path. The three programs are on the path under their own names, and so is LLVM's FileCheck if it is installed.
#
# Any command that fails fails the test, also on the left of `&&`, in a pipeline or in `$(...)`. The exceptions are a
# condition, the left of `||`, and these two: `not COMMAND` expects a failure that is no crash, and `exits N COMMAND`
# expects that status and shows both outputs on standard output.
#
# A MIR file with no such lines is selected with the verifier on, and the result is compared with it in the simulator.
set -euo pipefail
file=$(realpath "$1")
selector=$2
simulator=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/bin" "$work/test"
for program in "${@:2}"; do ln -s "$(realpath "$program")" "$work/bin/"; done
checker=$(compgen -c FileCheck | grep -E '^FileCheck(-[0-9]+)?$' | sort -V | tail -n 1) || true
[[ -z $checker ]] || ln -s "$(command -v "$checker")" "$work/bin/FileCheck"
export PATH=$work/bin:$PATH WEIR_TEST_FILE=$file WEIR_TEST_FOLDER=${file%/*} WEIR_TEST_SCRATCH=$work/test/t

script=$(tr -d '\r' <"$file" | sed -n -E 's/^[^[:alnum:]]*RUN: ?//p')
if [[ -z $script ]]; then
  [[ $file == *.mir ]] || { echo "$file has no RUN: line" >&2; exit 1; }
  "$selector" -verify-machineinstrs "$file" -o "$work/selected.mir"
  "$simulator" --compare "$file" "$work/selected.mir"
  exit
fi

exits() {
  local wanted=$1 got=0
  shift
  "$@" 2>&1 || got=$?
  [[ $got == "$wanted" ]] || { echo "the status is $got, not $wanted" >&2; return 1; }
}

not() {
  local got=0
  "$@" || got=$?
  ((got > 0 && got < 126)) || { echo "the status is $got, where a failure was expected" >&2; return 1; }
}

# Fails as a command of its own if the one before it did.
passed() { return $?; }
export -f exits not passed

# shellcheck disable=SC2016  # The script's own shell expands these.
script=$(sed -E 's/%s\b/"$WEIR_TEST_FILE"/g; s/%S\b/"$WEIR_TEST_FOLDER"/g; s/%t\b/"$WEIR_TEST_SCRATCH"/g' <<<"$script")
script=$(awk -f "${BASH_SOURCE[0]%/*}/strict-script.awk" <<<"${script//%root/\"\$WEIR_ROOT\"}")
cd "$work/test"
# The trap also sees a failure in a substitution whose status nothing asks for.
export WEIR_TEST_FAILURE=$work/failure
bash -Eexo pipefail -O inherit_errexit -c "trap 'touch \"\$WEIR_TEST_FAILURE\"' ERR; $script"
[[ ! -e $WEIR_TEST_FAILURE ]] || { echo "a command failed in a substitution" >&2; exit 1; }
