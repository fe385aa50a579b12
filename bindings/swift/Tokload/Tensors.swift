import CTokload
import Foundation

/// A batch as a model takes it. Each tensor has a row for each input, one after the other with no
/// gaps; one that was not asked for is empty.
public struct Tensors<Element: FixedWidthInteger & SignedInteger & BitwiseCopyable & Sendable>:
  Sendable, Equatable
{
  public let rows, columns: Int
  public let ids, attentionMask, typeIds: [Element]
  /// -1 for framing and padding.
  public let wordIds: [Element]
  /// 0 for framing and padding.
  public let offsetBegins, offsetEnds: [Element]

  /// As `MLXArray` and `MLShapedArray` take it.
  public var shape: [Int] { [rows, columns] }
}

public struct TensorOptions: Sendable {
  /// The tensors to work out beside `ids`.
  public struct Outputs: OptionSet, Sendable {
    public let rawValue: Int
    public init(rawValue: Int) { self.rawValue = rawValue }

    public static let attentionMask = Outputs(rawValue: 1)
    public static let typeIds = Outputs(rawValue: 2)
    public static let wordIds = Outputs(rawValue: 4)
    public static let offsets = Outputs(rawValue: 8)
  }

  public enum OffsetUnit: Int, Sendable {
    case utf8, unicodeScalars, utf16
  }

  /// The most ids in a row, framing included. Nil is the model's length, and `.max` cuts nothing.
  public var maxLength: Int?
  public var truncation: Truncation.Strategy
  /// And not just to the longest row.
  public var padToMaxLength: Bool
  /// Must divide the maximum length.
  public var padToMultipleOf: Int?
  /// Nil is the tokenizer's pad token.
  public var padId: Int?
  /// Nil is the model's side.
  public var truncationSide, paddingSide: TextSide?
  public var outputs: Outputs
  public var offsetUnit: OffsetUnit
  /// Its `maxTokens` is refused, as it would cut the framing.
  public var encode: EncodeOptions

  public init(
    maxLength: Int? = nil, truncation: Truncation.Strategy = .longestFirst,
    padToMaxLength: Bool = false, padToMultipleOf: Int? = nil, padId: Int? = nil,
    truncationSide: TextSide? = nil, paddingSide: TextSide? = nil,
    outputs: Outputs = [.attentionMask, .typeIds], offsetUnit: OffsetUnit = .utf8,
    encode: EncodeOptions = EncodeOptions()
  ) {
    self.maxLength = maxLength
    self.truncation = truncation
    self.padToMaxLength = padToMaxLength
    self.padToMultipleOf = padToMultipleOf
    self.padId = padId
    self.truncationSide = truncationSide
    self.paddingSide = paddingSide
    self.outputs = outputs
    self.offsetUnit = offsetUnit
    self.encode = encode
  }

  fileprivate func toC(_ arena: inout Arena) throws -> tokload_tensor_options {
    func side(_ side: TextSide?) -> Int {
      Int(side == nil ? TOKLOAD_MODEL_SIDE : side == .left ? TOKLOAD_LEFT : TOKLOAD_RIGHT)
    }
    var options = tokload_tensor_options()
    options.size = MemoryLayout.stride(ofValue: options)
    options.encode = try arena.pointer(to: encode.toC(&arena))
    options.max_length =
      try maxLength == .max ? sizeMax : size(maxLength, named: "maxLength", atLeast: 1)
    options.truncation = truncation.rawValue
    options.pad_to_max_length = flag(padToMaxLength)
    options.pad_to_multiple_of = try size(padToMultipleOf, named: "padToMultipleOf")
    if let padId { options.pad_id = try arena.pointer(to: narrow(padId: padId)) }
    options.truncation_side = side(truncationSide)
    options.padding_side = side(paddingSide)
    options.offset_unit = offsetUnit.rawValue
    return options
  }
}

/// The memory of one tensor, which is allocated when the library has worked out its shape.
private final class TensorMemory {
  private let elementSize: Int
  private var start: UnsafeMutableRawPointer?

  init(elementSize: Int) { self.elementSize = elementSize }
  deinit { free(start) }

  func toC(_ arena: inout Arena) -> tokload_tensor {
    var tensor = tokload_tensor()
    tensor.context = arena.context(self)
    tensor.allocate = { context, shape in
      let memory = Context<TensorMemory>.value(context)
      // Unlike Swift's own allocation, this one can fail without ending the program.
      memory.start = calloc(max(shape.rows * shape.columns, 1), memory.elementSize)
      return memory.start
    }
    return tensor
  }

  func elements<Element: BitwiseCopyable>(count: Int) -> [Element] {
    guard let first = start?.assumingMemoryBound(to: Element.self) else { return [] }
    return Array(unsafeUninitializedCapacity: count) { buffer, initialized in
      buffer.baseAddress?.initialize(from: first, count: count)
      initialized = count
    }
  }
}

extension Tokenizer {
  /// Makes a row of each input, cut to the model's length with its framing kept, and padded to the
  /// longest. `Element` is `Int32`, `Int64` or `Int`.
  public func encodeTensors<Element>(
    _ batch: TextBatch, as element: Element.Type = Int32.self,
    options: TensorOptions = TensorOptions()
  ) throws -> Tensors<Element> {
    try Arena.with { arena in
      var tensors = tokload_tensors()
      tensors.size = MemoryLayout.stride(ofValue: tensors)
      tensors.element_size = MemoryLayout<Element>.stride
      func want(_ tensor: inout tokload_tensor, if outputs: TensorOptions.Outputs) -> TensorMemory?
      {
        guard options.outputs.contains(outputs) else { return nil }
        let memory = TensorMemory(elementSize: MemoryLayout<Element>.stride)
        tensor = memory.toC(&arena)
        return memory
      }
      let ids = want(&tensors.ids, if: [])
      let mask = want(&tensors.attention_mask, if: .attentionMask)
      let types = want(&tensors.type_ids, if: .typeIds)
      let words = want(&tensors.word_ids, if: .wordIds)
      let begins = want(&tensors.offset_begins, if: .offsets)
      let ends = want(&tensors.offset_ends, if: .offsets)

      let shape = try fill(tensors, from: batch.toC(&arena), options.toC(&arena))
      func read(_ memory: TensorMemory?) -> [Element] {
        memory?.elements(count: shape.rows * shape.columns) ?? []
      }
      return Tensors(
        rows: shape.rows, columns: shape.columns, ids: read(ids), attentionMask: read(mask),
        typeIds: read(types), wordIds: read(words), offsetBegins: read(begins),
        offsetEnds: read(ends))
    }
  }

  private func fill(
    _ tensors: tokload_tensors, from inputs: TextBatch.Inputs, _ options: tokload_tensor_options
  ) throws -> tokload_shape {
    var (tensors, options, shape) = (tensors, options, tokload_shape())
    let status = handle.use {
      switch inputs {
      case .texts(let inputs):
        tokload_encode_tensors($0, inputs, inputs.count, &options, &tensors, &shape)
      case .words(let inputs):
        tokload_encode_tensors_words($0, inputs, inputs.count, &options, &tensors, &shape)
      }
    }
    try check(status)
    return shape
  }
}
