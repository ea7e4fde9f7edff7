#!/bin/bash
# Runs ci/slurm/grade.sh on a real one-node Slurm, in namespaces of its own that end with it.
#
#   cargo build && sudo tests/slurm/run.sh target/debug/judge
#
# Needs Debian's slurmctld, slurmd, slurm-client, munge, iproute2, procps and jq.
set -euo pipefail

if [[ ${1:-} != --inside ]]; then
  exec unshare --mount --net --pid --fork --kill-child --mount-proc "$0" --inside "$@"
fi

JUDGE=$(realpath "${2:?give the path of judge}")
grade=$(realpath "$(dirname "$0")/../../ci/slurm/grade.sh")
work=$(mktemp -d)
export JUDGE CPUS=2 JUDGE_CACHE_DIR=$work/cache SLURM_CONF=$work/slurm.conf
trap 'rm -rf "$work"' EXIT

fail() {
  tail -n 20 "$work"/*.log "$work"/class/results/*/*.log >&2 || true
  echo "FAILED: $1" >&2
  exit 1
}

eventually() {
  local deadline=$((SECONDS + 180))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || fail "gave up waiting for: $*"
    sleep 0.1
  done
}

is_idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }
is_pending() { [[ $(squeue --noheader --format=%T --jobs "$1") == PENDING ]]; }
verdicts() { jq -c '[.passed, .complete, (.submissions[] | [.path, .verdict])]' "$1"; }

start_slurm() {
  # Slurm must not touch the machine's control groups, and resolves no name on loopback alone.
  mount -t tmpfs none /sys/fs/cgroup
  ip link set lo up
  ip link add slurm0 type veth peer name slurm1
  ip address add 127.0.1.1/32 dev slurm0
  ip link set slurm0 up

  chmod 755 "$work"
  mkdir "$work/state" "$work/spool"
  (umask 077 && head -c 128 /dev/urandom >"$work/munge.key")
  echo CgroupPlugin=cgroup/v1 >"$work/cgroup.conf"
  cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket,cred_expire=10
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=6
PartitionName=all Nodes=localhost Default=YES State=UP
CONF
  munged --foreground --force --socket="$work/munge.socket" --key-file="$work/munge.key" \
    --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" &>"$work/munged.log" &
  eventually test -S "$work/munge.socket"
  slurmctld -D &>"$work/slurmctld.log" &
  slurmd -D -N localhost &>"$work/slurmd.log" &
  eventually is_idle
}

# Eighteen people who are all right, and slow enough for a task to be caught halfway.
make_class() {
  mkdir -p "$work/class/problems/sum/cases"
  cd "$work/class"
  printf '[limits]\ntime = "30s"\n' >judge.toml
  echo 1 2 >problems/sum/cases/1.in
  echo 3 >problems/sum/cases/1.out
  for person in submissions/student-{01..18}; do
    mkdir -p "$person"
    printf '#!/bin/sh\nsleep 3\necho 3\n' >"$person/sum.sh"
    chmod +x "$person/sum.sh"
  done
}

# Starts a run of three shards, and returns when the second has graded something.
start_run() {
  rm -rf results "$JUDGE_CACHE_DIR"
  : >"$work/grade.log"
  "$grade" 3 &>>"$work/grade.log" &
  grading=$!
  eventually grep '^job array' "$work/grade.log"
  read -r _ _ array _ _ out <"$work/grade.log"
  eventually grep PASS "$out/shard-2.log"
  task=$(pgrep --full -- "--shard 2/3 --jobs $CPUS .*$out/") || fail "no task uses its $CPUS CPUs"
}

run_exits() {
  local status=0
  wait "$grading" || status=$?
  [[ $status == "$1" ]] || fail "exit $status instead of $1"
}

a_cancelled_task_is_not_a_pass() {
  start_run
  scancel "${array}_2"
  run_exits 2
  grep -q 'shard 2/3) is from a run that did not finish' "$work/grade.log" ||
    fail "the interrupted shard is not named"
}

a_task_that_dies_without_a_report_is_not_a_pass() {
  start_run
  kill -KILL "$task"
  run_exits 2
  grep -q 'missing: shard 2/3' "$work/grade.log" || fail "the lost shard is not named"
}

a_cancelled_merge_is_not_a_pass() {
  start_run
  scancel --name=judge-merge
  run_exits 2
  grep -q 'the merge did not finish' "$work/grade.log" || fail "the lost merge is not named"
  eventually is_idle
}

a_requeued_task_carries_on_and_the_merge_equals_one_run() {
  printf '#!/bin/sh\necho 4\n' >submissions/student-18/sum.sh
  start_run
  scontrol requeue "${array}_2"
  eventually is_pending "${array}_2"
  run_exits 1
  jq -e '[.submissions[].reused] | any and (all | not)' "$out/shard-2.json" >/dev/null ||
    fail "the requeued task did not carry on from the middle"
  "$JUDGE" run --jobs 18 --report "$work/single.json" &>"$work/single.log" || true
  [[ $(verdicts "$out/results.json") == "$(verdicts "$work/single.json")" ]] ||
    fail "the merge differs from a single run"
}

start_slurm
make_class
for story in a_cancelled_task_is_not_a_pass a_task_that_dies_without_a_report_is_not_a_pass \
  a_cancelled_merge_is_not_a_pass a_requeued_task_carries_on_and_the_merge_equals_one_run; do
  "$story"
  echo "ok: $story"
done
