import CTokload
import Foundation

/// Facts that some sources leave out. What is given here comes before any inference.
public struct LoadOptions: Sendable {
  /// The split pattern: a GGUF `pre` name such as "gpt-2", or a regular expression.
  public var pattern = ""
  /// "none", "nfc", "nfd", "nfkc" or "nfkd".
  public var normalizer = ""
  public var specialTokens: [String: Int] = [:]
  /// Map the files instead of reading them. Nothing may overwrite one while it is in use.
  public var mapFiles = false

  public init(
    pattern: String = "", normalizer: String = "", specialTokens: [String: Int] = [:],
    mapFiles: Bool = false
  ) {
    self.pattern = pattern
    self.normalizer = normalizer
    self.specialTokens = specialTokens
    self.mapFiles = mapFiles
  }

  func withC<Value>(_ body: (UnsafePointer<tokload_load_options>) -> Value) -> Value {
    let sorted = specialTokens.sorted { ($0.value, $0.key) < ($1.value, $1.key) }
    return withTexts([pattern + "\0", normalizer + "\0"] + sorted.map(\.key)) { texts in
      let tokens = zip(texts[2...], sorted).map {
        tokload_special_token(content: $0, id: narrow($1.value))
      }
      return tokens.withUnsafeBufferPointer { tokens in
        var options = tokload_load_options()
        options.size = MemoryLayout<tokload_load_options>.stride
        options.pattern = texts[0].data
        options.normalizer = texts[1].data
        options.special_tokens = tokens.baseAddress
        options.special_token_count = tokens.count
        options.map_files = mapFiles ? 1 : 0
        return body(&options)
      }
    }
  }
}

/// A tokenizer of any format. Immutable, and safe to share between threads.
public final class Tokenizer: Sendable {
  let handle: Handle
  let lastTemplate = TemplateCache()

  /// Loads a file of any supported format, or a folder that holds one.
  public init(contentsOf url: URL, options: LoadOptions = LoadOptions()) throws {
    guard url.isFileURL else { throw TokenizerError.invalidArgument("\(url) is not a file URL") }
    handle = try Handle(free: tokload_free) { made in
      options.withC { tokload_load(url.path, $0, &made) }
    }
  }

  /// Loads files in memory, by name, as if they were a folder.
  public init(files: [String: Data], options: LoadOptions = LoadOptions()) throws {
    let contents = files.values.map { NSData(data: $0) }  // Whose bytes do not move.
    defer { withExtendedLifetime(contents) {} }
    handle = try Handle(free: tokload_free) { made in
      withTexts(files.keys.map { $0 + "\0" }) { names in
        let folder = zip(names, contents).map {
          tokload_file(name: $0.data, data: $1.length == 0 ? nil : $1.bytes, size: $1.length)
        }
        return options.withC { tokload_load_memory(folder, folder.count, $0, &made) }
      }
    }
  }

  /// With `parseSpecialTokens` off, a special token in `text` is read as ordinary text. `continues`
  /// says that the text carries on from an earlier one, and so gets no prefix space.
  public func encode(
    _ text: String, addSpecialTokens: Bool = true, parseSpecialTokens: Bool = true,
    continues: Bool = false
  ) throws -> [Int] {
    var options = tokload_encode_options()
    options.size = MemoryLayout<tokload_encode_options>.stride
    options.no_add_special = flag(!addSpecialTokens)
    options.no_parse_special = flag(!parseSpecialTokens)
    options.continues = flag(continues)
    return try text.withText {
      try $0.size <= Self.longestText ? encode($0, options) : encodeInParts($0, options)
    }
  }

  /// The most bytes that the C library takes in one call.
  private static let longestText = 1 << 30

  private func encode(_ text: tokload_text, _ options: tokload_encode_options) throws -> [Int] {
    var options = options
    return try handle.use { tokenizer in
      try collectIds(forBytes: text.size) {
        tokload_encode(tokenizer, text.data, text.size, &options, $0, $1, &$2)
      }
    }
  }

  /// Cuts the text only where that changes no id.
  func encodeInParts(
    _ text: tokload_text, _ options: tokload_encode_options, partSize: Int = longestText
  ) throws -> [Int] {
    let isFramed = options.no_add_special == 0
    var ids = isFramed ? info { Array($0.prefix_ids) } : []
    var (rest, options) = (text, options)
    options.no_add_special = flag(true)
    while rest.size > partSize {
      var cut = 0
      try handle.use { try check(tokload_last_safe_cut($0, rest.data, partSize, &cut)) }
      if cut == 0 { break }
      ids += try encode(tokload_text(data: rest.data, size: cut), options)
      rest = tokload_text(data: rest.data + cut, size: rest.size - cut)
      options.continues = flag(true)
    }
    ids += try encode(rest, options)
    if isFramed { ids += info { Array($0.suffix_ids) } }
    return ids
  }

  /// `cleanUpSpaces` tidies as transformers can: "do n't ." becomes "don't."
  public func decode(_ ids: [Int], skipSpecialTokens: Bool = false, cleanUpSpaces: Bool = false)
    throws -> String
  {
    var options = tokload_decode_options()
    options.size = MemoryLayout<tokload_decode_options>.stride
    options.skip_special = flag(skipSpecialTokens)
    options.clean_up_spaces = flag(cleanUpSpaces)
    let ids = ids.map(narrow)
    return try handle.use { tokenizer in
      try withFilledBuffer(of: CChar.self, guess: min(ids.count, 1 << 24) * 8 + 64) {
        tokload_decode(tokenizer, ids, ids.count, &options, $0, $1, &$2)
      } convert: {
        String(tokload_text(data: $0.baseAddress, size: $0.count))
      }
    }
  }

  /// The highest id + 1. Lower ids may be holes, which no token has.
  public var vocabularySize: Int { info { $0.vocab_size } }
  /// The ids that end a generation, from all of the tokenizer's files.
  public var stopTokenIds: Set<Int> { info { Set(Array($0.stop_ids)) } }
  /// What loading inferred or passed over, and on what evidence.
  public var notes: [String] {
    info {
      UnsafeBufferPointer(start: $0.notes, count: $0.note_count).compactMap {
        $0.map { String(cString: $0) }
      }
    }
  }
  /// What a token adds in the middle of a text, which may be part of a character.
  public func bytes(of id: Int) -> [UInt8]? {
    token(id) { Array(UnsafeRawBufferPointer(start: $0.bytes.data, count: $0.bytes.size)) }
  }

  /// Frees the scratch space that the calling thread keeps between calls, under 2 MiB. Later calls
  /// work as before.
  public static func releaseThreadMemory() { tokload_release_thread_memory() }

  func info<Value>(_ read: (tokload_info) -> Value) -> Value {
    handle.use { read(tokload_get_info($0).pointee) }
  }

  func token<Value>(_ id: Int, _ read: (tokload_token) -> Value) -> Value? {
    handle.use { tokenizer in
      var token = tokload_token()
      let status = tokload_get_token(tokenizer, narrow(id), &token)
      return status == TOKLOAD_OK && token.kind != TOKLOAD_KIND_HOLE ? read(token) : nil
    }
  }
}
