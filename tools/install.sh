# shellcheck shell=bash
# Installs system packages and conda-forge environments. Sourced by dev and bench/install.

cache=$HOME/.cache/ghostlight
[[ ${XDG_CACHE_HOME:-} != /* ]] || cache=$XDG_CACHE_HOME/ghostlight

micromamba_url=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64
micromamba_sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

say() { echo "$*" >&2; }
die() {
  say "error: $*"
  exit 1
}
has() { command -v "$1" >/dev/null; }

# locked FILE COMMAND... runs COMMAND in a subshell, after any other that holds FILE.
locked() (
  mkdir -p "${1%/*}"
  exec 9>>"$1"
  flock -n 9 || { say "Waiting for another command that holds $1" && flock 9; }
  "${@:2}"
)

# need_system PROGRAM:PACKAGE... installs the Debian package of each program that is missing. A path stands for a file.
need_system() {
  local pair missing=()
  for pair; do
    has "${pair%:*}" || [[ $pair == /* && -e ${pair%:*} ]] || missing+=("${pair#*:}")
  done
  ((${#missing[@]})) || return 0
  has apt-get || die "install these and try again (Debian's names for them): ${missing[*]}"
  ((EUID == 0)) || has sudo || die "as root, run: apt-get install ${missing[*]}"
  locked "$cache/apt.lock" apt_install "${missing[@]}"
}

apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  say "Installing system packages: $*"
  "${apt[@]}" update >&2 || true # One unreachable source need not stop the others.
  "${apt[@]}" install -y --no-install-recommends "$@" >&2
}

# environment_folder FILE NAME prints where FILE's environment goes. A changed file gets a new folder.
environment_folder() { echo "$cache/$2-$(sha256sum <"$1" | cut -c1-12)"; }

# need_environment FILE FOLDER installs the packages that FILE lists.
need_environment() { [[ -e $2/.complete ]] || locked "$cache/conda.lock" create_environment "$@"; }

create_environment() {
  [[ ! -e $2/.complete ]] || return 0
  local installer packages
  for installer in micromamba mamba conda "$cache/micromamba"; do
    if has "$installer"; then break; fi
  done
  has "$installer" || fetch_micromamba "$installer"
  # Given as arguments, because with a file the installers add the channels of the user's own settings.
  mapfile -t packages < <(sed -n '/^dependencies:/,$ s/^ *- *\([^[:space:]]*\).*/\1/p' "$1")
  say "Installing ${1##*/} into $2"
  rm -rf "$2" # What an interrupted install left.
  "$installer" create --yes --quiet --prefix "$2" --override-channels --channel conda-forge "${packages[@]}" >&2
  [[ $2 != *" "* ]] || escape_spaces "$2"
  touch "$2/.complete"
}

# The installers write the environment's path into the compilers' settings as it is, and there a space ends an argument.
escape_spaces() {
  local file text
  for file in "$1"/lib/gcc/*/*/{specs,conda.specs} "$1"/bin/*.cfg; do
    grep -qsF "$1" "$file" || continue
    text=$(cat "$file" && echo .) # The dot keeps the closing blank lines, which GCC needs.
    text=${text//"$1"/"${1// /\\ }"}
    printf %s "${text%.}" >"$file"
  done
}

fetch_micromamba() {
  need_system curl:curl
  if has apt-get; then need_system /etc/ssl/certs/ca-certificates.crt:ca-certificates; fi
  say "Fetching $micromamba_url"
  curl --fail --silent --show-error --location --retry 3 --output "$1.part" "$micromamba_url" ||
    die "cannot fetch micromamba. Install micromamba, mamba or conda and try again"
  [[ $(sha256sum <"$1.part") == "$micromamba_sha256 "* ]] || die "the fetched micromamba has the wrong checksum"
  chmod +x "$1.part"
  mv "$1.part" "$1"
}
