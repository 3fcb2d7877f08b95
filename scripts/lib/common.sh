# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the project's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

source scripts/lib/packages.sh

# Tools and lint results, shared by every checkout.
export JUIZ_CACHE=${JUIZ_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/juiz}

# One job for each core, as long as each has 1.5 GiB: a file that includes gRPC takes about 1 GiB.
job_count() {
  if [[ -n ${CMAKE_BUILD_PARALLEL_LEVEL:-} ]]; then
    echo "$CMAKE_BUILD_PARALLEL_LEVEL"
    return
  fi
  local mib file limit
  mib=$(awk '/^MemAvailable:/ { print int($2 / 1024) }' /proc/meminfo)
  # In a container, /proc/meminfo describes the host.
  for file in /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes; do
    limit=$(cat "$file" 2>/dev/null || true)
    if [[ $limit =~ ^[0-9]+$ ]] && ((limit >> 20 < mib)); then mib=$((limit >> 20)); fi
  done
  local jobs=$((mib / 1536)) cores
  cores=$(nproc)
  echo $((jobs < 1 ? 1 : jobs < cores ? jobs : cores))
}

# configure PRESET ON|OFF, where the last says whether tests can be built.
configure() {
  cmake --preset "$1" "-DJUIZ_BUILD_TESTS=$2" --log-level=WARNING >/dev/null
}
