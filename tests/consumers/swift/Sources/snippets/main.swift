// Runs the blocks of docs/swift.md, which ../../snippets.awk puts beside this file.
//
//   snippets CHAT_MODEL BASE_MODEL OUTPUT_FOLDER
import Foundation
import Tokload

let paths = CommandLine.arguments.map { URL(fileURLWithPath: $0) }

// What a block may use.
let (folder, output) = (paths[1], paths[3])
let tokenizer = try Tokenizer(contentsOf: folder)
let text = "High water is at six. 満潮は6時です。"
var samples = 0
@MainActor func sample() -> Int {
  samples += 1
  return samples % 9 == 0 ? tokenizer.eosTokenId! : 100 + samples
}

for snippet in snippets { try snippet() }
try await runMLX(chatModel: folder, baseModel: paths[2])
