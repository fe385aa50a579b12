import Foundation
import MLXLMCommon
import Tokload

// This compiles with a warning, for programs that declare it.
// swift-format-ignore: AvoidRetroactiveConformances
extension Tokload.Tokenizer: @retroactive MLXLMCommon.Tokenizer {}

func runMLX(chatModel: URL, baseModel: URL) async throws {
  let chat = try await prompt(for: "Hello", with: TokloadLoader().load(from: chatModel))
  precondition(chat == "<|im_start|>user\nHello<|im_end|>\n<|im_start|>assistant\n", chat)
  let plain = try await prompt(for: "Hello", with: TokloadLoader().load(from: baseModel))
  precondition(plain == "Hello", plain)
}
