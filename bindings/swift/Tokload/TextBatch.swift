import CTokload

/// The inputs of a model. Words are read as with `is_split_into_words`: each is encoded as a text of
/// its own, and its tokens have its index as their word id.
public enum TextBatch: Sendable {
  case texts([String])
  /// Two texts that a model reads together, such as a query and a passage.
  case pairs([(String, String)])
  case words([[String]])
  case wordPairs([([String], [String])])

  /// C has a call for each of these.
  enum Inputs {
    case texts([tokload_input])
    case words([tokload_word_input])
  }

  func toC(_ arena: inout Arena) -> Inputs {
    func list(_ words: [String]) -> tokload_words {
      tokload_words(data: arena.array(arena.texts(words)), size: words.count)
    }
    switch self {
    case .texts(let texts):
      return .texts(arena.texts(texts).map { .init(first: $0, second: .init(), is_pair: false) })
    case .pairs(let pairs):
      let texts = zip(arena.texts(pairs.map(\.0)), arena.texts(pairs.map(\.1)))
      return .texts(texts.map { .init(first: $0, second: $1, is_pair: true) })
    case .words(let inputs):
      return .words(inputs.map { .init(first: list($0), second: .init(), is_pair: false) })
    case .wordPairs(let pairs):
      return .words(pairs.map { .init(first: list($0), second: list($1), is_pair: true) })
    }
  }

  var count: Int {
    switch self {
    case .texts(let inputs): inputs.count
    case .pairs(let inputs): inputs.count
    case .words(let inputs): inputs.count
    case .wordPairs(let inputs): inputs.count
    }
  }
}

public enum TextSide: Sendable {
  case right, left
}

public struct Truncation: Sendable, Equatable {
  /// Which text of a pair is cut.
  public enum Strategy: Int, Sendable {
    case longestFirst, onlyFirst, onlySecond
  }

  /// Special tokens included.
  public var maxLength: Int
  /// The tokens that each overflowing window repeats.
  public var stride: Int
  public var strategy: Strategy
  public var side: TextSide

  public init(
    maxLength: Int, stride: Int = 0, strategy: Strategy = .longestFirst, side: TextSide = .right
  ) {
    self.maxLength = maxLength
    self.stride = stride
    self.strategy = strategy
    self.side = side
  }

  init(_ stored: tokload_truncation) {
    self.init(
      maxLength: stored.max_length, stride: stored.stride,
      strategy: Strategy(rawValue: Int(stored.strategy)) ?? .longestFirst,
      side: stored.left ? .left : .right)
  }

  func toC() throws -> tokload_truncation {
    try tokload_truncation(
      max_length: size(maxLength, named: "maxLength"), stride: size(stride, named: "stride"),
      strategy: Int32(strategy.rawValue), left: side == .left)
  }
}

public struct Padding: Sendable, Equatable {
  /// Nil pads to the longest of the batch.
  public var length: Int?
  public var multipleOf: Int?
  public var side: TextSide
  /// Nil is the tokenizer's pad token.
  public var id: Int?
  public var typeId: UInt32

  public init(
    length: Int? = nil, multipleOf: Int? = nil, side: TextSide = .right, id: Int? = nil,
    typeId: UInt32 = 0
  ) {
    self.length = length
    self.multipleOf = multipleOf
    self.side = side
    self.id = id
    self.typeId = typeId
  }

  init(_ stored: tokload_padding) {
    self.init(
      length: stored.length == 0 ? nil : stored.length,
      multipleOf: stored.multiple_of == 0 ? nil : stored.multiple_of,
      side: stored.left ? .left : .right, id: stored.has_id ? Int(stored.id) : nil,
      typeId: stored.type_id)
  }

  func toC() throws -> tokload_padding {
    try tokload_padding(
      length: size(length, named: "length", atLeast: 1),
      multiple_of: size(multipleOf, named: "multipleOf"), left: side == .left, has_id: id != nil,
      id: narrow(padId: id ?? 0), type_id: typeId)
  }
}
