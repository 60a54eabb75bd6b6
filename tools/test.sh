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
  local linters sources
  linters=$(tools/install tools/lint.yml "the linters")
  echo "Checking shell and Python files..."
  "$linters/bin/shellcheck" --external-sources --check-sourced --source-path=SCRIPTDIR bifocal tools/install .ci/run
  "$linters/bin/ruff" format --check --quiet
  "$linters/bin/ruff" check --quiet
  mapfile -t sources < <("$linters/bin/ruff" check --show-files | grep '\.py$' | grep -vE '/(test_[^/]*|conftest\.py)$')
  "$linters/bin/python" -m mypy "${sources[@]}"
}

run_tests() {
  local chromium
  (($# == 0)) || {
    echo "Usage: bifocal test" >&2
    exit 2
  }
  cd "$root" || exit
  chromium=$(find_chromium)
  lint_scripts
  tools/install environment.yml >/dev/null
  maven --quiet spotless:check
  # Error Prone sees only what is compiled, hence `clean`.
  PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD=1 maven --fail-at-end -Plint "-Dbifocal.chromium=$chromium" clean verify
}
