version: "2"
run:
  timeout: 10m
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - ginkgolinter
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    depguard:
      rules:
        no-test-frameworks:
          files: ["${base-path}/engine/**", "${base-path}/checker/**", "${base-path}/reports/**", "!$test"]
          deny:
            - pkg: github.com/testcontainers
              desc: only scenarios may start servers
            - pkg: github.com/onsi
              desc: only scenarios may depend on Ginkgo and Gomega
            - pkg: github.com/rowtally/rowtally/scenarios/servers
              desc: it pulls in testcontainers
        independent-checker:
          files: ["${base-path}/checker/**", "!$test"]
          deny:
            - pkg: github.com/rowtally/rowtally/engine$
              desc: the checker imports only the engine's leaves
            - pkg: github.com/rowtally/rowtally/engine/internal
              desc: a value fault shared with the engine would be invisible
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        text: dot-imports
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/rowtally/rowtally]
