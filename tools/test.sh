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
  "$linters/bin/shellcheck" --external-sources --check-sourced bifocal tools/{install,libtorch,peers} .ci/run
  "$linters/bin/ruff" format --check --quiet
  "$linters/bin/ruff" check --quiet
  mapfile -t sources < <("$linters/bin/ruff" check --show-files | grep '\.py$' | grep -vE '/(test_[^/]*|conftest\.py)$')
  "$linters/bin/python" -m mypy "${sources[@]}"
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
    python=$(tools/peers)
    properties+=("-Dbifocal.python=$python")
  fi
  tools/install environment.yml >/dev/null
  maven --quiet spotless:check
  # Error Prone sees only what is compiled, hence `clean`.
  PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD=1 maven --fail-at-end -Plint "${properties[@]}" clean verify
}
