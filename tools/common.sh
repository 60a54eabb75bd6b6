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

# install_wheels CONDA_PREFIX VENV WHAT PIP_ARGUMENTS...
install_wheels() {
  [[ ! -e $2/.complete ]] || return 0
  {
    flock 9
    if [[ ! -e $2/.complete ]]; then
      need_space "$cache" 10000 "installing $3"
      echo "Installing $3 with pip (once, several GB)..."
      "$1/bin/python" -I -m venv --clear "$2"
      "$2/bin/python" -I -m pip install --quiet --disable-pip-version-check "${@:4}" || fail "could not install $3."
      touch "$2/.complete"
    fi
  } 9>"$cache/lock" >&2
}
