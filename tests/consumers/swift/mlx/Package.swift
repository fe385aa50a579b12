// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "mlx",
  products: [.library(name: "MLXLMCommon", targets: ["MLXLMCommon"])],
  targets: [.target(name: "MLXLMCommon", path: "Sources")]
)
