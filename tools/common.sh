# shellcheck shell=bash
# What the launcher's scripts share.

fail() {
  printf 'bifocal: %s\n' "$*" >&2
  exit 1
}

# need COMMAND PACKAGE
need() {
  command -v "$1" >/dev/null || fail "$1 is not on PATH. Install it (the package is usually named $2)."
}

# need_space FOLDER MEGABYTES PURPOSE
need_space() {
  local free
  free=$(df --output=avail -m "$1" | tail -n 1)
  ((free >= $2)) || fail "the disk that holds $1 has $((free)) MB free, and $3 needs $2 MB. Make room and try again."
}

# Root's cache lies outside its home, which the unprivileged user that runs Postgres cannot enter.
if [[ -n ${BIFOCAL_CACHE:-} ]]; then
  cache=$(realpath -m "$BIFOCAL_CACHE")
elif ((EUID == 0)); then
  cache=/var/cache/bifocal
else
  cache=${XDG_CACHE_HOME:-$HOME/.cache}/bifocal
fi
