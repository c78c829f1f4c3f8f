name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, system: linux-x86_64 }
          - { runner: ubuntu-24.04-arm, system: linux-aarch64 }
          - { runner: macos-15, system: macos-arm64 }
          - { runner: macos-15-intel, system: macos-x86_64 }
          - { runner: windows-2025, system: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      # The tests compare bytes, so line ends must stay as they are.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: rustup update --no-self-update stable && rustup default stable
      - run: cargo test --locked

      - name: Build the wheel, and test it on the oldest Python and on a recent one
        run: pip install cibuildwheel && cibuildwheel --output-dir dist

      # The wheel's command is the optimised one, so it is not built twice.
      - name: Pack the command
        run: |
          python -m zipfile --extract dist/*.whl wheel
          folder=tiebreak-${{ matrix.system }}
          mkdir "$folder"
          cp wheel/*.data/scripts/tiebreak* LICENSE README.md "$folder"
          chmod +x "$folder"/tiebreak*
          "$folder/tiebreak" rank examples/diving.csv --rules examples/diving.toml
          if [ "$RUNNER_OS" = Linux ]; then
            file "$folder/tiebreak" | grep 'statically linked'
          fi
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile --create "dist/$folder.zip" "$folder"
          else
            tar -czf "dist/$folder.tar.gz" "$folder"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist

  draft:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
