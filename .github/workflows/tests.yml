name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      - run: pip install -e ".[test,lint]"
      - run: ruff check .
      - run: ruff format --check .
      - run: mypy
      - run: lint-imports

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    # PYTHONUTF8 stays unset, as on users' machines: it would hide a file opened with no encoding.
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      - if: runner.os == 'Linux'
        run: >
          sudo apt-get update &&
          sudo apt-get install -y libegl1 libgl1 libxkbcommon0 libdbus-1-3 libfontconfig1 fonts-dejavu-core
          poppler-utils
      - run: pip install .
      - name: Use the installed command, with no extras
        working-directory: ${{ runner.temp }}
        shell: bash
        run: |
          python -c "from sklearn.datasets import load_iris; load_iris(as_frame=True).frame.to_csv('iris.csv', index=False)"
          workbench train som iris.csv -o iris.wbproj --language es
          workbench export iris.wbproj -o map.png
      - run: pip install -e ".[test]"
      - run: pytest -n 2
        env:
          WORKBENCH_DEVICE: none  # macOS runners report a GPU on which torch cannot compute
