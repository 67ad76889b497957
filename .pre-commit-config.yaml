# `make hooks` installs these. They run the tools in .venv, and need no network.
repos:
  - repo: local
    hooks:
      - id: lint
        name: make lint
        entry: make --silent lint
        language: system
        files: \.py$|^pyproject\.toml$
        pass_filenames: false
      - id: lock
        name: the lock is in step
        entry: .venv/bin/pytest --quiet tests/test_dependencies.py
        language: system
        files: ^(pyproject\.toml|requirements\.lock)$
        pass_filenames: false
