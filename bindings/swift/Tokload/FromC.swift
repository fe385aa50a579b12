// Texts, arrays and positions on their way from tokload.h.
import CTokload

extension String {
  init(_ text: tokload_text) { self.init(decoding: text.bytes, as: UTF8.self) }

  /// For decoded text, which the library has made sure is UTF-8. Swift's own check goes a byte at a
  /// time, and would take as long as decoding did.
  init(decoded text: tokload_text) {
    #if compiler(>=6.3)
      if #available(macOS 26, iOS 26, watchOS 26, tvOS 26, visionOS 26, *) {
        let bytes = text.bytes.assumingMemoryBound(to: UInt8.self)
        self.init(copying: UTF8Span(unchecked: bytes.span, isKnownASCII: text.isASCII))
        return
      }
    #endif
    self.init(text)
  }
}

extension tokload_text {
  fileprivate var isASCII: Bool {
    let start = UnsafeRawPointer(data)
    var allBits: UInt8 = 0
    for at in 0..<size {
      allBits |= start.unsafelyUnwrapped.load(fromByteOffset: at, as: UInt8.self)
    }
    return allBits < 0x80
  }
}

extension Array {
  /// Like `map` over the indices, with no check of the capacity for each.
  @inline(__always)
  init(count: Int, element: (Int) -> Element) {
    self.init(unsafeUninitializedCapacity: count) { buffer, initialized in
      for at in 0..<count { buffer.initializeElement(at: at, to: element(at)) }
      initialized = count
    }
  }

  /// Converts each element of a C array, which may be null.
  @inline(__always)
  init<Source>(_ start: UnsafePointer<Source>?, count: Int, _ convert: (Source) -> Element) {
    self = start.map { start in Array(count: count) { convert(start[$0]) } } ?? []
  }
}

extension [Int] {
  init(_ ids: tokload_ids) { self.init(ids.data, count: ids.size) { Int($0) } }
}

extension [String] {
  init(_ strings: tokload_strings) {
    self.init(strings.data, count: strings.size) { String(cString: $0!) }
  }
}

/// Nil for a negative number, which C gives where there is no token, word or text.
func present(_ number: some SignedInteger) -> Int? { number < 0 ? nil : Int(number) }

/// Turns positions in a string's UTF-8 into its indices. A string from Objective-C may be stored as
/// UTF-16. There each index is found from the last, which keeps a walk through it linear.
struct Cursor {
  private let utf8: String.UTF8View
  private let size: Int
  private let isUTF8: Bool
  private var position = 0
  private var index: String.Index

  init(_ text: String) {
    (utf8, size) = (text.utf8, text.utf8.count)
    (isUTF8, index) = (text.isContiguousUTF8, text.startIndex)
  }

  @inline(__always)
  mutating func index(at byte: Int) -> String.Index {
    let byte = min(byte, size)
    if isUTF8 { return utf8.index(utf8.startIndex, offsetBy: byte) }
    index = utf8.index(index, offsetBy: byte - position)
    position = byte
    return index
  }

  @inline(__always)
  mutating func range(_ begin: Int, _ end: Int) -> Range<String.Index> {
    Range(uncheckedBounds: (index(at: begin), index(at: max(begin, end))))
  }
}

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

/// The same for a call that writes `count` results end to end, and says where each ends.
@inline(__always)
func collectBatch<Element, Value>(
  of type: Element.Type, count: Int, guess: Int,
  fill: (UnsafeMutablePointer<Element>?, _ capacity: Int, _ ends: UnsafeMutablePointer<Int>) ->
    tokload_status,
  convert: (UnsafePointer<Element>?, _ count: Int) -> Value
) throws -> [Value] {
  // With a 0 in front, so that each result starts where the one before it ends.
  let bounds = UnsafeMutablePointer<Int>.allocate(capacity: count + 1)
  defer { bounds.deallocate() }
  bounds.initialize(repeating: 0, count: count + 1)
  return try withFilledBuffer(of: type, guess: guess) { buffer, capacity, total in
    defer { total = bounds[count] }
    return fill(buffer, capacity, bounds + 1)
  } convert: { all in
    (0..<count).map {
      convert(all.baseAddress?.advanced(by: bounds[$0]), bounds[$0 + 1] - bounds[$0])
    }
  }
}

/// Room that is nearly always enough for the ids of so many bytes of text. Pages that are never
/// written cost only addresses.
func roomForIds(bytes: Int, texts: Int = 1) -> Int {
  max(min(bytes, 1 << 24), bytes / 2) + 16 * texts
}

/// The ids that a C call writes for so many bytes of text.
@inline(__always)
func collectIds(
  forBytes size: Int,
  _ fill: (UnsafeMutablePointer<tokload_id>?, _ capacity: Int, _ count: inout Int) -> tokload_status
) throws -> [Int] {
  try withFilledBuffer(of: tokload_id.self, guess: roomForIds(bytes: size), fill: fill) {
    [Int](tokload_ids(data: $0.baseAddress, size: $0.count))
  }
}
