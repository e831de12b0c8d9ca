# shellcheck shell=bash
# Sourced by the scripts that run tests, from the project's root. However such
# a script ends, its last line is "N passed, N failed", and its exit status is
# 0 only if something passed and nothing failed.

passed=0
failed=0
finished=false

report() {
  $finished || failed=$((failed + 1))
  echo "$passed passed, $failed failed"
  exit $((failed > 0 || passed == 0))
}
trap report EXIT

# The script's last command. Ending anywhere else counts as a failure.
finish() {
  finished=true
}

# check NAME COMMAND...: the command is one case.
check() {
  local name=$1
  shift
  if "$@"; then
    passed=$((passed + 1))
    echo "OK: $name"
  else
    failed=$((failed + 1))
    echo "FAIL: $name"
  fi
}

# leave_out SUITE...: meson_cases runs these only with GPUVEC_TEST_LONG=1.
left_out=()
leave_out() {
  ((${GPUVEC_TEST_LONG:-0})) || left_out+=("${@/#/--no-suite=}")
}
leave_out repeats

# meson_cases FOLDER [ARGUMENT...]: the cases that `meson test` runs.
meson_cases() {
  local log=$1/meson-logs/testlog.json status=0 counts
  rm -f "$log"
  # One more than there are cores, since some tests sleep or wait for the disk.
  meson test --print-errorlogs --num-processes $(($(nproc) + 1)) \
    "${left_out[@]}" -C "$@" || status=$?
  counts=$(python3 -B tests/tally.py "$log") || counts="0 1"
  [[ $status != 0 && ${counts#* } == 0 ]] && counts="${counts% *} 1"
  passed=$((passed + ${counts% *}))
  failed=$((failed + ${counts#* }))
}

# script_cases COMMAND...: the cases of another script that ends this way.
script_cases() {
  local output status
  output=$(mktemp)
  "$@" 2>&1 | tee "$output" | sed '$s/^/  /' && status=0 || status=$?
  if [[ $(tail -n 1 "$output") =~ ^([0-9]+)\ passed,\ ([0-9]+)\ failed$ ]]; then
    passed=$((passed + BASH_REMATCH[1]))
    failed=$((failed + BASH_REMATCH[2]))
    [[ $status == 0 || ${BASH_REMATCH[2]} != 0 ]] || failed=$((failed + 1))
  else
    failed=$((failed + 1))
  fi
  rm -f "$output"
}
