# To publish, choose "GitHub Actions" as the source under Settings → Pages.
name: Book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
      - name: Install, with PyTorch's CPU build
        run: |
          python -m pip install --no-deps --index-url https://download.pytorch.org/whl/cpu torch
          python -m pip install --editable ".[dev]"
      - name: Build the book and check its links
        run: python tools/make_book.py
      - name: Read it in a browser
        run: pytest tests/test_book.py
      - uses: actions/upload-pages-artifact@v4
        with:
          path: build/book/html

  publish:
    if: github.ref == 'refs/heads/main'
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
