import Foundation
import Testing
import Tokload

struct ChatTests {
  let tokenizer: Tokenizer
  let recorded: Recorded.Calling
  let template: ChatTemplate

  let question: Message = ["role": "user", "content": "When is \"high\" water? 潮/"]
  let tools: [ToolSpec]

  init() throws {
    tokenizer = try Tokenizer(contentsOf: exampleFolder)
    recorded = try Recorded.read().calling
    template = try ChatTemplate(tokenizer, .literal(recorded.template))

    let properties: [String: ToolSpec] = [
      "days": [
        "description": "Days from now.", "items": ["type": "integer"], "nullable": true,
        "type": "array",
      ],
      "depth": ["description": "In metres.", "type": "number"],
      "type": ["description": "Which ones.", "enum": ["high", "low"], "type": "string"],
    ]
    let parameters: ToolSpec = [
      "properties": properties, "required": ["type", "depth"], "type": "object",
    ]
    let function: ToolSpec = [
      "description": "Gives the tides.", "name": "tide_table", "parameters": parameters,
      "return": ["type": "string"],
    ]
    tools = [["function": function, "type": "function"]]
  }

  private func request(_ messages: Message...) throws -> ChatRequest {
    try ChatRequest(messages: messages, tools: tools, addGenerationPrompt: messages.count == 1)
  }

  private var answer: Message {
    let arguments: Message = ["type": "high", "depth": 2.0]
    let function: Message = ["arguments": arguments, "name": "tide_table"]
    return [
      "role": "assistant", "content": "One moment.", "reasoning_content": "Look it up.",
      "tool_calls": [["type": "function", "function": function] as Message],
    ]
  }

  @Test func dictionariesGiveThePromptOfTransformers() throws {
    let request = try request(question, answer)
    #expect(try template.render(request) == recorded.text)
    let prompt = try template.encodeFull(request, assistantMask: true)
    #expect(prompt.ids == recorded.ids && prompt.text == recorded.text)
    #expect(prompt.assistantMask == recorded.mask.map { $0 == 1 })
    let support = try template.supports()
    #expect(support.tools && support.toolCalls && support.reasoning && !support.images)
  }

  @Test func valuesKeepTheirTypesAndAnyOrderThatTheyHave() throws {
    let printing = try ChatTemplate(tokenizer, .literal("{{ values | tojson }}"))
    let text = "a\"\\\n\u{1}/潮"
    let pairs: KeyValuePairs<String, any Sendable> = ["b": 1, "a": [2.5]]
    let lists: [[any Sendable]] = [
      [1.0, Float(1e-5), UInt8(3), true, Int?.none, text, pairs],
      [
        NSNumber(value: 1.0), Decimal(string: "1e-5"), NSNumber(value: 3), NSNumber(value: true),
        NSNull(), text[...], RawJSON(#"{"b": 1, "a": [2.5]}"#),
      ],
    ]
    for values in lists {
      let request = try ChatRequest(messages: [question], variables: ["values": values])
      #expect(try printing.render(request) == recorded.values)
    }
  }

  @Test func segmentsEncodeToThePromptsIds() throws {
    var encoder = try IncrementalEncoder(tokenizer, options: template.encodeOptions)
    try encoder.update(segments: template.segments(request(question)))
    #expect(try encoder.update(segments: template.segments(request(question, answer))) > 100)
    #expect(encoder.ids == recorded.ids)
    let fitted = try template.encodeFull(
      request(question, answer, question, answer), maxTokens: recorded.ids.count)
    #expect(
      fitted.droppedMessages == 2 && fitted.ids == recorded.ids && fitted.assistantMask.isEmpty)
    #expect(fitted.segments.contains(.plain("When is \"high\" water? 潮/")))
  }

  @Test(arguments: [true, false]) func aReplyGivesBackItsMessage(isStreamed: Bool) throws {
    var parser = try ReplySyntax(tokenizer, .literal(recorded.template)).start(request(question))
    let ids = try tokenizer.encode(recorded.output, addSpecialTokens: false)
    let deltas = try isStreamed ? ids.map { try parser.push($0) } : [parser.push(ids: ids)]
    let message = try parser.message()
    #expect(message.content == "One moment." && message.reasoning == "Look it up.")
    #expect(message.toolCalls.map(\.name) == ["tide_table"] && message.finishReason == .toolCalls)
    #expect(deltas.map(\.content).joined() == message.content)
    #expect(deltas.flatMap(\.toolCalls) == message.toolCalls)
    #expect(try template.render(request(question, message.chatMessage)) == recorded.text)
  }

  @Test func aReplyKeepsWhatTheModelWrote() throws {
    let files = try [
      "tokenizer.json": Data(contentsOf: exampleFolder.appending(path: "tokenizer.json")),
      "tokenizer_config.json": Data(recorded.described.config.utf8),
    ]
    var parser = try ReplySyntax(Tokenizer(files: files)).start(ChatRequest(messages: [question]))
    try parser.push(text: recorded.described.output)
    try parser.finish()
    let message = try parser.message()
    #expect(Array(message.content.utf8) == recorded.described.content)
    #expect(message.fields == recorded.described.fields.mapValues(RawJSON.init))
  }

  @Test func aCallWithAnyNumberGoesBackIntoARequest() throws {
    var parser = try ReplySyntax(tokenizer, .literal(recorded.template)).start(request(question))
    try parser.push(text: recorded.output.replacingOccurrences(of: "2.0", with: "1e999"))
    #expect(
      try template.render(request(question, parser.message().chatMessage))
        == recorded.text.replacingOccurrences(of: "2.0", with: "Infinity"))
  }

  @Test(arguments: ["", " ", "1, 2", "1], [2", "[1", "[1}", #""a\""#, "tru"])
  func rawJSONMustBeOneValue(text: String) {
    #expect(throws: TokenizerError.self) {
      try template.render(ChatRequest(messages: [question], variables: ["list": [RawJSON(text)]]))
    }
  }

  @Test func templatesThatLookAlikeAreNotConfused() throws {
    for text in ["\u{E9}", "e\u{301}"] {
      #expect(
        try tokenizer.applyChatTemplate(messages: [question], chatTemplate: text)
          == tokenizer.encode(text, addSpecialTokens: false))
    }
  }

  @Test func aReplyThatIsCutOffIsText() throws {
    var parser = try ReplySyntax(tokenizer, .literal(recorded.template)).start(request(question))
    let first = try parser.push(text: "At six <tool_")
    let json = try parser.deltaJSON()
    #expect(first.content == "At six" && first.finishReason == nil)
    #expect(json == #"{"content": "At six"}"#)
    let last = try parser.finish()
    #expect(last.content == " <tool_" && last.finishReason == .length)
  }
}
