# Swift's formatting, and a package that depends on ours and runs the snippets of docs/swift.md.
# tools/test.sh runs our own tests.
command -v swift >/dev/null || skip "Swift is absent"
swift format lint --strict --recursive Package.swift bindings bench/interfaces tests/consumers
tests/consumers/check.sh swift_package
