#!/bin/bash
# Grades a workspace as a Slurm job array, waits, and exits as one `judge run` would have.
#
#   grade.sh SHARDS [ARGUMENTS OF JUDGE RUN...]
#
# Start it in the workspace, on a file system that the nodes share. Reports and logs go to a new
# folder under results/. Settings come from the environment:
#
#   JUDGE     the judge program (default: judge on PATH)
#   CPUS      CPUs for each shard (default: 4)
#   SBATCH_*  as sbatch reads them, such as SBATCH_PARTITION, SBATCH_TIMELIMIT, SBATCH_MEM_PER_NODE
set -euo pipefail

export JUDGE=${JUDGE:-judge}

fail() {
  echo "error: $1" >&2
  exit 2
}

submit() {
  local shards=${1:-} out array
  [[ $shards =~ ^[1-9][0-9]*$ ]] || fail "usage: $0 SHARDS [ARGUMENTS OF JUDGE RUN...]"
  command -v "$JUDGE" >/dev/null || fail "$JUDGE is not a program: set JUDGE to the path of judge"
  # A folder of its own, so that no report of an earlier run can stand in for a lost one.
  out=$(mkdir -p results && mktemp -d "results/$(date +%Y%m%d-%H%M%S)-XXXX") ||
    fail "cannot make a folder under $PWD/results"

  array=$(sbatch --parsable --job-name=judge --array="1-$shards" --cpus-per-task="${CPUS:-4}" \
    --requeue --open-mode=append --output="$out/shard-%a.log" "$0" --task "$out" "$@") ||
    fail "Slurm refused the job array"
  array=${array%%;*}
  echo "job array $array writes to $out"

  # The outcome is read from a file, since sbatch does not tell a lost job from a finished one.
  sbatch --quiet --wait --job-name=judge-merge --dependency="afterany:$array" \
    --output="$out/merge.log" "$0" --merge "$out" "$shards" || true
  [[ -s $out/status ]] || fail "the merge did not finish: run $0 --merge $out $shards"
  cat "$out/merge.log" || true
  exit "$(<"$out/status")"
}

# With --reuse, a task that is requeued carries on where it stopped.
task() {
  local out=$1 shards=$2 index=$SLURM_ARRAY_TASK_ID
  shift 2
  exec "$JUDGE" run --shard "$index/$shards" --jobs "${SLURM_CPUS_PER_TASK:-1}" --reuse \
    --report "$out/shard-$index.json" "$@"
}

merge() {
  local out=$1 shards=$2 status=0 parts=() index
  for ((index = 1; index <= shards; index++)); do
    parts+=("$out/shard-$index.json")
  done
  "$JUDGE" report "${parts[@]}" \
    --report "$out/results.json" --report "$out/results.html" --report "$out/results.csv" ||
    status=$?
  echo "$status" >"$out/status"
  exit "$status"
}

case ${1:-} in
--task) task "${@:2}" ;;
--merge) merge "${@:2}" ;;
*) submit "$@" ;;
esac
