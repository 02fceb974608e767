# Runs the scenarios in your repository's scenarios/ folder on three runners.
# Copy it to .github/workflows/, and set the repository variable ROWTALLY_GIT_URL.
name: rowtally
on: [push, pull_request]
permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - run: git clone --depth 1 "$URL" .
        env:
          URL: ${{ vars.ROWTALLY_GIT_URL }}
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: go build -o rowtally ./cmd/rowtally && tar -cf rowtally.tar rowtally # an artifact loses file modes
      - uses: actions/upload-artifact@v4
        with:
          name: rowtally
          path: rowtally.tar

  test:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: rowtally
      - run: tar -xf rowtally.tar && ./rowtally test scenarios --shard "$SHARD/$SHARDS" --report "shard-$SHARD.json"
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  verdict:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: tar -xf rowtally.tar && ./rowtally merge shard-*.json --report summary.md --report report.html
      - run: cat summary.md >>"$GITHUB_STEP_SUMMARY"
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.html
