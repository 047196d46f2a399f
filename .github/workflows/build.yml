name: build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CROSS_COMPILERS: g++-aarch64-linux-gnu g++-mingw-w64-x86-64-posix

jobs:
  test:
    # Its clang-format is version 14, which defines the layout.
    runs-on: ubuntu-22.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - name: Install what takes root
        run: |
          sudo apt-get update
          xargs sudo apt-get install -y clang-format clang-tidy oclgrind pocl-opencl-icd <<<"$CROSS_COMPILERS"
          echo "$CONDA/condabin" >>"$GITHUB_PATH"
      # The test photos and models are not in the repository, and CI=true would insist on them.
      - run: env -u CI .ci/run

  jars:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - run: sudo apt-get update && xargs sudo apt-get install -y <<<"$CROSS_COMPILERS"
      - run: mvn -B -f build -pl :oclvision-platform -am -Prelease -Dmaven.test.skip=true verify
      - uses: actions/upload-artifact@v4
        with:
          name: jars
          include-hidden-files: true
          path: |
            target/*.jar
            target/.flattened-pom.xml
            platform/target/*.jar
            platform/target/.flattened-pom.xml

  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {platform: linux-x86_64, host: ubuntu-22.04}
          - {platform: linux-arm64, host: ubuntu-22.04}
          - {platform: windows-x86_64, host: ubuntu-22.04}
          - {platform: macosx-arm64, host: macos-15}
          - {platform: macosx-x86_64, host: macos-15-intel}
    runs-on: ${{ matrix.host }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - if: runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install -y <<<"$CROSS_COMPILERS"
      - run: >-
          mvn -B -f build -pl :oclvision-cli -am -Parchive -Dmaven.test.skip=true
          -Djavacpp.platform=${{ matrix.platform }} package
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: |
            target/*-${{ matrix.platform }}.jar
            cli/target/*.tar.gz
