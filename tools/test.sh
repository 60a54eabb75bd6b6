# shellcheck shell=bash
# `./bifocal test`: format, lint and every test.

find_chromium() {
  if [[ -n ${BIFOCAL_CHROMIUM:-} ]]; then
    type -P "$BIFOCAL_CHROMIUM" || fail "BIFOCAL_CHROMIUM is $BIFOCAL_CHROMIUM, which is not a program."
  else
    type -P chromium || type -P chromium-browser || type -P google-chrome ||
      fail "the browser tests need Chromium. Install it, or set BIFOCAL_CHROMIUM to its path."
  fi
}

lint_scripts() {
  local sources
  echo "Checking shell and Python files..."
  "$linters/bin/shellcheck" --external-sources --check-sourced bifocal tools/install .ci/run e2e/gpu/run
  "$linters/bin/ruff" format --check --quiet
  "$linters/bin/ruff" check --quiet
  mapfile -t sources < <("$linters/bin/ruff" check --show-files | grep '\.py$' | grep -vE '/(test_[^/]*|conftest\.py)$')
  "$linters/bin/python" -m mypy "${sources[@]}"
}

# Sets `python` to an interpreter that has the peers from PyPI.
install_peers() {
  local requirements=e2e/peers/requirements.txt digest venv
  digest=$(cat "$requirements" - <<<"$linters" | sha256sum)
  venv=$cache/peers-${digest:0:12}
  python=$venv/bin/python
  {
    flock 9
    if [[ ! -e $venv/.complete ]]; then
      need_space "$cache" 10000 "installing the peers"
      echo "Installing the peers from PyPI (once)..."
      "$linters/bin/python" -m venv --clear "$venv"
      "$python" -m pip install --quiet --disable-pip-version-check --requirement "$requirements" ||
        fail "could not install $requirements."
      # It asks for the build of OpenCV that needs display libraries, but works with the one that is there.
      "$python" -m pip install --quiet --disable-pip-version-check --no-deps imagecorruptions==1.1.2 ||
        fail "could not install imagecorruptions."
      touch "$venv/.complete"
    fi
  } 9>"$cache/lock"
}

run_tests() {
  local chromium linters nvrtc python properties
  if [[ ! $* =~ ^(--peers)?$ ]]; then
    echo "Usage: bifocal test [--peers]" >&2
    exit 2
  fi
  cd "$root" || exit
  chromium=$(find_chromium)
  properties=("-Dbifocal.chromium=$chromium")
  linters=$(tools/install tools/lint.yml "the linters")
  lint_scripts
  nvrtc=$(tools/install tools/nvrtc.yml "the compiler of CUDA kernels")
  properties+=("-Dbifocal.nvrtc=$nvrtc/lib/libnvrtc.so.12")
  if (($#)); then
    install_peers
    properties+=("-Dbifocal.python=$python")
  fi
  tools/install environment.yml >/dev/null
  maven --quiet spotless:check
  # Error Prone sees only what is compiled, hence `clean`.
  PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD=1 maven --fail-at-end -Plint "${properties[@]}" clean verify
}
