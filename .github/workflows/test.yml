name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.13" } # Colab's, the oldest that we support
          - { os: ubuntu-latest, python: "3.14" }
          - { os: macos-latest, python: "3.14" }
          - { os: windows-latest, python: "3.14" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Take PyTorch without CUDA
        if: runner.os == 'Linux'
        run: python -m pip install --no-deps --index-url https://download.pytorch.org/whl/cpu torch
      - run: python -m pip install --editable ".[dev]"
      # These runners report a GPU that fails on first use: https://github.com/actions/runner-images/issues/9918
      # The change goes into PyTorch's own file, so that the lessons' kernels get it too.
      - name: Hide Apple's GPU
        if: runner.os == 'macOS'
        run: |
          file=$(python -c "import torch; print(torch.backends.mps.__file__)")
          echo "torch._C._mps_is_available = lambda: False" >> "$file"
      - name: Lint and check types
        if: runner.os == 'Linux'
        run: |
          ruff check .
          ruff format --check .
          mypy
      - name: Run the tests, and every lesson on simulated data
        run: pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal
