// Handles, texts and buffers on their way to and from tokload.h.
import CTokload

/// Owns a handle of the C library.
final class Handle: @unchecked Sendable {
  private(set) var pointer: OpaquePointer?
  private let free: (OpaquePointer?) -> Void

  init(free: @escaping (OpaquePointer?) -> Void, make: (inout OpaquePointer?) -> tokload_status)
    throws
  {
    self.free = free
    try check(make(&pointer))
  }
  deinit { free(pointer) }

  /// Keeps the handle, and so any view that it gives, alive during `body`.
  func use<Value>(_ body: (OpaquePointer?) throws -> Value) rethrows -> Value {
    try withExtendedLifetime(self) { try body(pointer) }
  }
}

extension String {
  init(_ text: tokload_text) {
    self.init(decoding: UnsafeRawBufferPointer(start: text.data, count: text.size), as: UTF8.self)
  }

  func withText<Value>(_ body: (tokload_text) throws -> Value) rethrows -> Value {
    var contiguous = self
    return try contiguous.withUTF8 { bytes in
      try bytes.withMemoryRebound(to: CChar.self) {
        try body(tokload_text(data: $0.baseAddress, size: $0.count))
      }
    }
  }
}

extension [Int] {
  init(_ ids: tokload_ids) {
    self = UnsafeBufferPointer(start: ids.data, count: ids.size).map(Int.init)
  }
}

func withTexts<Value>(_ strings: [String], _ body: ([tokload_text]) throws -> Value) rethrows
  -> Value
{
  try strings.joined().withText { joined in
    var next = joined.data
    let texts = strings.map { string in
      defer { next = next?.advanced(by: string.utf8.count) }
      return tokload_text(data: next, size: string.utf8.count)
    }
    return try body(texts)
  }
}

func flag(_ isOn: Bool) -> tokload_flag { isOn ? 1 : 0 }

/// An id past the range of `tokload_id` becomes another that no token has.
func narrow(_ id: Int) -> tokload_id { tokload_id(clamping: id) }

/// Lets a C call `fill` a buffer, again with a larger one if it asks, and converts what it wrote.
@inline(__always)
func withFilledBuffer<Element, Value>(
  of type: Element.Type, guess: Int,
  fill: (UnsafeMutablePointer<Element>?, _ capacity: Int, _ count: inout Int) -> tokload_status,
  convert: (UnsafeBufferPointer<Element>) -> Value
) throws -> Value {
  var count = guess
  while true {
    let value: Value? = try withUnsafeTemporaryAllocation(of: type, capacity: count) { buffer in
      let status = fill(buffer.baseAddress, buffer.count, &count)
      if status == TOKLOAD_SHORT_BUFFER { return nil }
      try check(status)
      return convert(UnsafeBufferPointer(start: buffer.baseAddress, count: count))
    }
    if let value { return value }
  }
}

/// The ids that a C call writes for so many bytes of text.
@inline(__always)
func collectIds(
  forBytes size: Int,
  _ fill: (UnsafeMutablePointer<tokload_id>?, _ capacity: Int, _ count: inout Int) -> tokload_status
) throws -> [Int] {
  // An id for each byte is nearly always enough, and pages that are never written cost nothing.
  let guess = min(size, 1 << 24) + 16
  return try withFilledBuffer(of: tokload_id.self, guess: guess, fill: fill) { ids in
    Array(unsafeUninitializedCapacity: ids.count) { wide, count in
      for at in 0..<ids.count { wide[at] = Int(ids[at]) }
      count = ids.count
    }
  }
}
