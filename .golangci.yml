version: "2"
run:
  build-tags: [live, disruptive, oracle, kustomize_disable_go_plugin_support]
linters:
  enable: [bodyclose, errchkjson, errorlint, misspell, nilerr, nilnil, noctx, nolintlint, unconvert, usestdlibvars, wastedassign]
  settings:
    nolintlint: {require-explanation: true, require-specific: true}
  exclusions:
    presets: [std-error-handling]
    rules:
      # A test's own deadline ends these calls.
      - {path: _test\.go, linters: [noctx, errchkjson]}
      # crossplane-runtime leaves no other way. As directives, these would count as unused whenever the linter's cache forgets the deprecation.
      - {path: internal/offline/provider/, linters: [staticcheck], text: "SA1019: .*(GetEventRecorderFor|LegacyManaged)"}
formatters:
  enable: [gofmt]
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
