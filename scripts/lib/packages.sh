# shellcheck shell=bash
# The system packages that Juiz needs, by their names on Debian 12 and 13.

# shellcheck disable=SC2034  # The lists are for the scripts that source this file.
PRODUCT_PACKAGES=(
  build-essential cmake ninja-build ccache pkg-config
  libgrpc++-dev libprotobuf-dev libprotoc-dev protobuf-compiler protobuf-compiler-grpc
  libabsl-dev libspdlog-dev libcli11-dev nlohmann-json3-dev libpugixml-dev
  libarchive-dev libyaml-cpp-dev libssl-dev libseccomp-dev libsqlite3-dev zlib1g-dev
  libpq-dev libcurl4-openssl-dev libmicrohttpd-dev prometheus-cpp-dev
)
TEST_PACKAGES=(libgtest-dev libgmock-dev librapidcheck-dev postgresql pgbouncer sqlite3 openssl
  zip zsh fish bash-completion iproute2 curl git clang-19)
# For the HTML report. On Ubuntu it is a snap, so there it is left to the user.
if grep -qx ID=debian /etc/os-release; then TEST_PACKAGES+=(chromium); fi
CGROUP2_TEST_PACKAGES=(qemu-system-x86 busybox-static systemd dbus dbus-user-session)
# The tool in each toolchain's package. One that is on PATH will do, whatever its origin.
declare -A TOOL_OF=([python3]=python3 [pypy3]=pypy3 [default-jdk-headless]=javac [nodejs]=node
  [npm]=npm [rustc]=rustc [golang-go]=go [fp-compiler]=fpc [gawk]=gawk [lua5.4]=lua5.4 [perl]=perl
  [php-cli]=php [ruby]=ruby [tcl]=tclsh)
is_on_path() { [[ -n ${TOOL_OF[$1]:-} ]] && command -v "${TOOL_OF[$1]}" >/dev/null; }
# The tests judge programs in these languages. scripts/languages installs the others.
for toolchain in python3 pypy3 default-jdk-headless nodejs rustc golang-go fp-compiler gawk lua5.4 \
  perl php-cli ruby tcl; do
  is_on_path "$toolchain" || TEST_PACKAGES+=("$toolchain")
done
# llvm-19 names the functions in a report.
SANITIZER_PACKAGES=(clang-19 libclang-rt-19-dev llvm-19)
CHECK_PACKAGES=(
  git clang-format-19 clang-19 libclang-rt-19-dev shellcheck
  python3-grpcio python3-protobuf python3-venv
)

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# Prints those of its arguments that are not installed, one to a line.
missing_packages() {
  local installed package
  installed=$'\n'$(dpkg-query -W -f='${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
  for package; do
    [[ $installed == *$'\n'"$package installed"* ]] || echo "$package"
  done
}

# Installs those of its arguments that are missing. Without apt it only says what is needed, since
# the same software may be there by other means.
install_packages() {
  if ! has_apt; then
    echo "This system has no apt, so nothing is installed. Juiz needs what Debian calls:" >&2
    echo "$*" | fold -s -w 78 | sed 's/^/  /' >&2
    return
  fi

  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing, and there is no sudo. Run this as root, then try again:" >&2
      echo "  apt-get update && apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi

  echo "Installing ${missing[*]}" >&2
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  # One broken source fails the update, though the packages may not come from it.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}
