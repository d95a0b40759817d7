# Builds the installers for a version's tag, and attaches them to a draft release. It has never been run.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  windows-and-debian:
    runs-on: ubuntu-latest
    container:
      image: debian:bookworm
      options: --privileged # the package is tested in a minimal system with its own /proc
    steps:
      - run: >
          apt-get update && apt-get install -y binutils-mingw-w64-x86-64 ca-certificates debootstrap dpkg-dev git
          libpython3.11 libwayland-cursor0 nsis python3-pip python3-venv wine wine64 xvfb
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: python3 installers/start.py test
      - run: python3 installers/debian.py
      - run: python3 installers/windows.py
      - uses: actions/upload-artifact@v4
        with:
          name: windows-and-debian
          path: dist/*

  macos:
    strategy:
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python3 installers/macos.py
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/*

  release:
    if: github.ref_type == 'tag'
    needs: [windows-and-debian, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
