import CTokload
import Foundation

/// Owns a handle of the C library. It is safe to share while calls take it as const, so a type
/// whose calls change it uses it only in `mutating` methods, and never shares it then.
final class Handle: @unchecked Sendable {
  private(set) var pointer: OpaquePointer?
  private let free: (OpaquePointer?) -> Void
  /// What must outlive it: in the end, the bytes that a tokenizer has borrowed.
  private let kept: Any?

  init(
    free: @escaping (OpaquePointer?) -> Void, keeping kept: Any? = nil,
    make: (inout OpaquePointer?) throws -> tokload_status
  ) throws {
    self.free = free
    self.kept = kept
    try check(make(&pointer))
  }
  deinit { free(pointer) }

  /// Keeps the handle, and so any view that it gives, alive during `body`.
  @inline(__always)
  func use<Value>(_ body: (OpaquePointer?) throws -> Value) rethrows -> Value {
    try withExtendedLifetime(self) { try body(pointer) }
  }

  /// Replaces `handle` with a copy if another value holds it too.
  static func unshare(
    _ handle: inout Handle, copy: (OpaquePointer?, inout OpaquePointer?) -> tokload_status
  ) throws {
    if isKnownUniquelyReferenced(&handle) { return }
    let shared = handle
    handle = try Handle(free: shared.free, keeping: shared.kept) { made in
      shared.use { copy($0, &made) }
    }
  }
}

/// The value that was made for the last key. Threads may share it.
final class Cache<Key: Equatable, Value: Sendable>: @unchecked Sendable {
  private let lock = NSLock()
  private var last: (key: Key, value: Value)?

  func get(_ key: Key, make: () throws -> Value) rethrows -> Value {
    try lock.withLock {
      if let last, last.key == key { return last.value }
      let value = try make()
      last = (key, value)
      return value
    }
  }
}
