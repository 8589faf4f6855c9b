name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - name: Allow user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - uses: mamba-org/setup-micromamba@v2
      - name: Lint and test, as root for the container engines and the cluster
        run: |
          sudo git config --system --add safe.directory "$PWD"
          sudo env "PATH=$PATH" .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: brew install boost cli11 cmake googletest ninja node openssl@3 poco
      - run: cmake -S . -B build -G Ninja
      - run: cmake --build build
      - run: ctest --test-dir build --output-on-failure --no-tests=error
      - name: Run commands under Seatbelt
        env:
          OLS_SANDBOX: seatbelt
        run: |
          build/bin/odh doctor
          build/bin/odh run -c 'echo yes > inside; echo no > ~/outside; true'
          test -e inside
          test ! -e ~/outside

  windows:
    runs-on: windows-2025
    timeout-minutes: 90
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          pacboy: >-
            boost:p cli11:p cmake:p gcc:p gtest:p ninja:p nodejs:p openssl:p poco:p sqlite3:p
      - run: cmake -S . -B build -G Ninja -DOPENSSL_USE_STATIC_LIBS=ON
      - run: cmake --build build
      - run: ctest --test-dir build --output-on-failure --no-tests=error
      - run: build/bin/odh plugins
