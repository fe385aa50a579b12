// What ../../calls.cpp measures, through the Swift package.
import Foundation
import Tokload

let tokenizer = try Tokenizer(contentsOf: URL(fileURLWithPath: CommandLine.arguments[1]))
let text = try Data(contentsOf: URL(fileURLWithPath: CommandLine.arguments[2])).prefix(1 << 20)

func cut(_ text: Data, _ size: Int) -> [String] {
  var parts: [String] = []
  var begin = 0
  while text.count - begin > size + 4 {
    var end = begin + size
    while text[end] & 0xC0 == 0x80 { end += 1 }
    parts.append(String(decoding: text[begin..<end], as: UTF8.self))
    begin = end
  }
  return parts
}

/// Prints the time for a text in the best round, and the sum of the sizes that `call` gives in one.
func measure<Input>(
  _ name: String, _ size: Int, _ inputs: [Input], textsInInput: Int = 1,
  _ call: (Input) throws -> Int
) rethrows {
  var sum = 0
  let rounds = try (0..<25).map { _ in
    try ContinuousClock().measure { sum = try inputs.reduce(0) { try $0 + call($1) } }
  }
  let each = rounds.min()! / .nanoseconds(inputs.count * textsInInput)
  let label = "Swift \(name)".padding(toLength: 22, withPad: " ", startingAt: 0)
  print(label, String(format: "%4d bytes %8.0f ns %8d out", size, each, sum))
}

func measure(_ tokenizer: Tokenizer, _ parts: [String], size: Int) throws {
  let batchSize = 32
  let batches = (0..<parts.count / batchSize).map {
    Array(parts[($0 * batchSize)...].prefix(batchSize))
  }
  measure("encode", size, parts) { tokenizer.encode(text: $0).count }
  try measure("encodeFull", size, parts) { try tokenizer.encodeFull($0).tokens.count }
  try measure("encode(batch:)", size, batches, textsInInput: batchSize) {
    try tokenizer.encode(batch: $0)[batchSize - 1].count
  }
  try measure("encodeTensors", size, batches, textsInInput: batchSize) {
    try tokenizer.encodeTensors(.texts($0), options: TensorOptions(padId: 0)).ids.count
  }
  try measure("decode", size, tokenizer.encode(batch: parts)) {
    try tokenizer.decode($0).utf8.count
  }
}

for size in [4096, 50] { try measure(tokenizer, cut(text, size), size: size) }
