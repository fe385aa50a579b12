// Texts, ids and options on their way to tokload.h.
import CTokload
import Foundation

/// Memory for the arguments of a C call, whose structs point to texts and to each other.
struct Arena: ~Copyable {
  private var blocks: [UnsafeMutableRawPointer] = []
  private var kept: [AnyObject] = []

  /// What `body` puts in the arena lasts until it returns.
  @inline(__always)
  static func with<Value>(_ body: (inout Arena) throws -> Value) rethrows -> Value {
    var arena = Arena()
    defer {
      for block in arena.blocks { block.deallocate() }
      withExtendedLifetime(arena.kept) {}
    }
    return try body(&arena)
  }

  mutating func allocate<Element: BitwiseCopyable>(_ count: Int) -> UnsafeMutablePointer<Element> {
    let block = UnsafeMutablePointer<Element>.allocate(capacity: count)
    blocks.append(block)
    return block
  }

  mutating func array<Element: BitwiseCopyable>(_ elements: [Element]) -> UnsafePointer<Element> {
    let block: UnsafeMutablePointer<Element> = allocate(elements.count)
    block.initialize(from: elements, count: elements.count)
    return UnsafePointer(block)
  }

  mutating func pointer<Value: BitwiseCopyable>(to value: Value) -> UnsafePointer<Value> {
    let block: UnsafeMutablePointer<Value> = allocate(1)
    block.initialize(to: value)
    return UnsafePointer(block)
  }

  /// Copies the strings into one block, each with a terminator.
  mutating func texts(_ strings: [String]) -> [tokload_text] {
    var next: UnsafeMutablePointer<CChar> = allocate(strings.reduce(0) { $0 + $1.utf8.count + 1 })
    return strings.map { string in
      string.withText { text in
        if let data = text.data { next.initialize(from: data, count: text.size) }
        next[text.size] = 0
        defer { next += text.size + 1 }
        return tokload_text(data: next, size: text.size)
      }
    }
  }

  mutating func text(_ string: String) -> tokload_text {
    string.isEmpty ? tokload_text() : texts([string])[0]
  }

  /// For an argument that has no size, which a zero byte would cut short.
  mutating func cString(_ string: String) throws -> UnsafePointer<CChar> {
    guard !string.utf8.contains(0) else {
      throw TokenizerError.invalidArgument("\(string.debugDescription) holds a zero byte")
    }
    return texts([string])[0].data
  }

  /// A folder's path ends in a separator, which tells a folder that does not exist yet from a file.
  mutating func path(_ url: URL) throws -> UnsafePointer<CChar> {
    guard url.isFileURL else { throw TokenizerError.invalidArgument("\(url) is not a file URL") }
    return try cString(url.absoluteURL.path(percentEncoded: false))
  }

  /// The `context` of a C callback, from which `Context.value` gives `value` back.
  mutating func context<Value>(_ value: Value) -> UnsafeMutableRawPointer {
    let context = Context(value)
    keep(context)
    return Unmanaged.passUnretained(context).toOpaque()
  }

  mutating func keep(_ object: AnyObject) { kept.append(object) }
}

final class Context<Value> {
  private let value: Value

  fileprivate init(_ value: Value) { self.value = value }

  static func value(_ context: UnsafeMutableRawPointer?) -> Value {
    Unmanaged<Context>.fromOpaque(context!).takeUnretainedValue().value
  }
}

extension String {
  @inline(__always)
  func withText<Value>(_ body: (tokload_text) throws -> Value) rethrows -> Value {
    var contiguous = self
    return try contiguous.withUTF8 { try body(tokload_text(UnsafeRawBufferPointer($0))) }
  }
}

extension tokload_text {
  init(_ bytes: UnsafeRawBufferPointer) {
    self.init(data: bytes.baseAddress?.assumingMemoryBound(to: CChar.self), size: bytes.count)
  }

  var bytes: UnsafeRawBufferPointer { UnsafeRawBufferPointer(start: data, count: size) }
}

func flag(_ isOn: Bool) -> tokload_flag { isOn ? 1 : 0 }

/// An id past the range of `tokload_id` becomes another that no token has.
func narrow(_ id: Int) -> tokload_id { tokload_id(clamping: id) }

/// An id to pad with. C would read -1 as the tokenizer's own, and write one that was narrowed.
func narrow(padId id: Int) throws -> tokload_id {
  guard id >= 0, let narrowed = tokload_id(exactly: id) else {
    throw TokenizerError.invalidArgument("padding: the id \(id) is not in 0...\(tokload_id.max)")
  }
  return narrowed
}

/// Writes `ids` as C takes them.
func narrow(_ ids: [Int], into buffer: UnsafeMutablePointer<tokload_id>) {
  ids.withUnsafeBufferPointer { ids in
    // Clamping each id would keep this loop from being vectorized.
    var allBits = 0
    for at in 0..<ids.count {
      buffer[at] = tokload_id(truncatingIfNeeded: ids[at])
      allBits |= ids[at]
    }
    if tokload_id(exactly: allBits) == nil || allBits < 0 {
      for at in 0..<ids.count { buffer[at] = narrow(ids[at]) }
    }
  }
}

@inline(__always)
func withIds<Value>(_ ids: [Int], _ body: (tokload_ids) throws -> Value) rethrows -> Value {
  try withUnsafeTemporaryAllocation(of: tokload_id.self, capacity: ids.count + 1) { buffer in
    narrow(ids, into: buffer.baseAddress!)
    return try body(tokload_ids(data: buffer.baseAddress, size: ids.count))
  }
}

/// A count as C takes it, where nil is 0. C would read a negative one as a huge one.
func size(_ count: Int?, named name: StaticString, atLeast least: Int = 0) throws -> Int {
  guard let count else { return 0 }
  guard count >= least else {
    throw TokenizerError.invalidArgument("\(name) is \(count), and must be at least \(least)")
  }
  return count
}

/// TOKLOAD_ALL_CORES and TOKLOAD_NO_LIMIT, as the `Int` that Swift makes of a `size_t`.
let sizeMax = Int(bitPattern: UInt.max)
