// swift-tools-version: 6.0
import PackageDescription

let tokload = Target.Dependency.product(name: "Tokload", package: "tokload")
let mlx = Target.Dependency.product(name: "MLXLMCommon", package: "mlx")

let package = Package(
  name: "hello",
  platforms: [.macOS(.v14)],
  dependencies: [
    .package(url: Context.environment["TOKLOAD_GIT_URL"]!, exact: "0.0.1"), .package(path: "mlx"),
  ],
  targets: [
    .executableTarget(name: "hello", dependencies: [tokload]),
    .executableTarget(name: "snippets", dependencies: [tokload, mlx]),
  ]
)
