// swift-tools-version: 6.0
import Foundation
import PackageDescription

// cmake/xcframework.cmake builds this for Apple's platforms, with simdjson inside.
let framework = "bindings/swift/CTokload.xcframework"

// Where a release has the same, zipped. tools/release.sh fills these in, only at the release's tag.
let releaseURL = ""
let releaseChecksum = ""

/// The C library: an XCFramework if there is one, or else its source, with the system's simdjson.
@MainActor func library() -> [Target] {
  if FileManager.default.fileExists(atPath: "\(Context.packageDirectory)/\(framework)") {
    return [.binaryTarget(name: "CTokload", path: framework)]
  }
  #if os(macOS)
    if !releaseURL.isEmpty {
      return [.binaryTarget(name: "CTokload", url: releaseURL, checksum: releaseChecksum)]
    }
  #endif
  return [
    .systemLibrary(
      name: "CSimdjson", path: "bindings/swift/CSimdjson", pkgConfig: "simdjson",
      providers: [.apt(["libsimdjson-dev"]), .brew(["simdjson"])]),
    .target(
      name: "CTokload", dependencies: ["CSimdjson"], path: "bindings/swift/CTokload",
      cxxSettings: [.headerSearchPath("../../../include")],
      linkerSettings: [.linkedLibrary("simdjson")]),
  ]
}

let package = Package(
  name: "tokload",
  platforms: [.macOS(.v14), .iOS(.v17)],
  products: [.library(name: "Tokload", targets: ["Tokload"])],
  targets: library() + [
    .target(name: "Tokload", dependencies: ["CTokload"], path: "bindings/swift/Tokload"),
    .testTarget(name: "TokloadTests", dependencies: ["Tokload"], path: "bindings/swift/Tests"),
  ],
  cxxLanguageStandard: .cxx17
)
