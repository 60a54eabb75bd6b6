# What `./bifocal test` checks shell and Python files with.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - mypy
  - ruff
  - shellcheck
