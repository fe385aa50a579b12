// From a template's text to its tree.
#pragma once

#include <memory>

#include "tokload/detail/chat/jinja/expression_parser.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// Immutable once parsed, so any number of threads may render it.
struct Program {
  std::string source;
  Arena arena;  ///< Holds the tree, which also views `source`.
  const Node* root = nullptr;
  std::vector<Global> globals;
  std::uint32_t frame_size = 0;
  bool marks_generation = false;  ///< Whether it has a {% generation %} block.
};

/// Jinja's statements.
class Parser : ExpressionParser {
 public:
  Parser(Context& context, const std::vector<Lexeme>& lexemes)
      : ExpressionParser(context, lexemes) {}

  Status parse(Program& program) {
    program.root = statements({});
    if (!context_.ok()) return locate(context_.error(), program.source, failed_at_);
    program.frame_size = binder_.finish(program.globals);
    program.marks_generation = marks_generation_;
    return {};
  }

 private:
  using Use = Binder::Use;

  /// Statements up to a tag that starts with one of `closers`, whose name then comes next.
  TOKLOAD_COLD Node* statements(Span<const std::string_view> closers) {
    const Nesting nesting(*this);
    const auto closes = [&](std::string_view closer) { return at(closer); };
    Nodes items;
    while (next_ != end_) {
      if (next_->type == Lexeme::Type::Text) {
        Node* text = make(Type::Output, literal(next_->value));
        items.push_back(text);
        ++next_;
      } else if (skip("{{")) {
        items.push_back(output());
        expect("}}");
      } else {
        expect("{%");
        if (std::any_of(closers.begin(), closers.end(), closes))
          return with_items(make(Type::Sequence), items);
        items.push_back(statement());
        expect("%}");
      }
    }
    if (!closers.empty()) fail_expecting(closers[closers.size() - 1]);
    return with_items(make(Type::Sequence), items);
  }

  /// The end of a block's opening tag, and its statements.
  TOKLOAD_COLD Node* body(Span<const std::string_view> closers) {
    skip(":");
    expect("%}");
    return statements(closers);
  }
  TOKLOAD_COLD Node* body_through(std::string_view closer) {
    Node* node = body({closer});
    skip(closer);
    return node;
  }
  TOKLOAD_COLD Node* scoped_body_through(std::string_view closer) {
    Node* node = make(Type::Scoped);
    node->scope = &binder_.open();
    node->body = body_through(closer);
    binder_.close();
    return node;
  }

  TOKLOAD_COLD Node* generation_block() {
    marks_generation_ = true;
    Node* node = make(Type::Generation);
    node->body = scoped_body_through("endgeneration");
    return node;
  }

  Node* output() {
    Node* node = make(Type::Output);
    node->left = expressions();
    return node;
  }

  Node* statement() {
    if (skip("if")) return if_block();
    if (skip("for")) return for_block();
    if (skip("set")) return assignment();
    if (skip("macro")) return macro_block();
    if (skip("call")) return call_block();
    if (skip("filter")) return make(Type::Output, capture(true, "endfilter"));
    if (skip("with")) return with_block();
    if (skip("generation")) return generation_block();
    if (!in_loop_ && (at("break") || at("continue"))) fail({next_->text, " is outside a loop"});
    if (skip("break")) return make(Type::Break);
    if (skip("continue")) return make(Type::Continue);
    if (next_->type != Lexeme::Type::Name || starts_with(next_->text, "end") || at("else") ||
        at("elif")) {
      fail_expecting("a statement");
    } else {
      fail({"the tag ", quote(next_->text), " is not supported"}, ErrorCode::Unsupported);
    }
    return make(Type::Sequence);
  }

  TOKLOAD_COLD Node* if_block() {
    Nodes items;
    binder_.open_branch();
    do {
      items.push_back(expressions(false));
      items.push_back(body({"elif", "else", "endif"}));
    } while (skip("elif"));
    if (skip("else")) items.push_back(body({"endif"}));
    skip("endif");
    binder_.close_branch();
    return with_items(make(Type::If), items);
  }

  /// A name, a namespace's attribute, or several of them to unpack into.
  TOKLOAD_COLD Node* targets(Use use) {
    const Nesting nesting(*this);
    const auto target = [&] {
      if (skip("(")) {
        Node* inner = targets(use);
        expect(")");
        return inner;
      }
      if (use != Use::Set || !at(".", 1)) return variable(use);
      const Node* owner = variable(Use::Read);
      skip(".");
      return attribute(owner);
    };
    Node* first = target();
    if (!at(",")) return first;
    Nodes items{first};
    while (skip(",") && !at("in") && !at(")") && !at("=")) items.push_back(target());
    return with_items(make(Type::Tuple), items);
  }

  TOKLOAD_COLD Node* for_block() {
    Node* node = make(Type::For);
    const Lexeme* const names = next_;
    Scope& scope = binder_.open();
    const std::size_t inside = binder_.current;
    node->scope = &scope;
    node->target = targets(Use::Parameter);
    binder_.note("loop", Use::Parameter, node->address);
    binder_.close();
    expect("in");
    node->left = expressions(false);
    if (skip("if")) node->test = sieve(names);
    scope.has_frame = skip("recursive");

    const std::size_t outside = std::exchange(binder_.current, inside);
    const bool was_in_loop = std::exchange(in_loop_, true);
    node->body = body({"else", "endfor"});
    binder_.current = outside;
    in_loop_ = was_in_loop && !scope.has_frame;
    if (skip("else")) {
      node->right = scoped_body_through("endfor");
    } else {
      skip("endfor");
    }
    in_loop_ = was_in_loop;
    return node;
  }

  /// A loop's test runs ahead of its body for `loop.last`, so it needs variables of its own: the
  /// loop's `names` are read again.
  Node* sieve(const Lexeme* names) {
    Node* node = make(Type::Sieve);
    binder_.open();
    const Lexeme* const condition = std::exchange(next_, names);
    node->target = targets(Use::Parameter);
    if (context_.ok()) next_ = condition;
    node->left = expression();
    binder_.close();
    return node;
  }

  TOKLOAD_COLD Node* assignment() {
    Node* node = make(Type::Set);
    const std::ptrdiff_t before = binder_.noted();
    node->target = targets(Use::Set);
    const std::ptrdiff_t after = binder_.noted();
    node->left = skip("=") ? expressions() : capture(skip("|"), "endset");
    binder_.postpone(before, after);  // The value is read first.
    return node;
  }

  /// What a block writes, through the filters that its opening tag may name.
  TOKLOAD_COLD Node* capture(bool has_filter, std::string_view closer) {
    Node* const captured = make(Type::Capture);
    Node* node = captured;
    for (; has_filter; has_filter = skip("|")) node = filter(node);
    captured->body = scoped_body_through(closer);
    return node;
  }

  TOKLOAD_COLD Node* with_block() {
    Node* node = make(Type::Scoped);
    const std::size_t outside = binder_.current;
    node->scope = &binder_.open();
    const std::size_t inside = binder_.current;
    Nodes items;
    while (context_.ok() && !at("%}")) {
      if (!items.empty()) expect(",");
      Node* set = make(Type::Set);
      set->target = targets(Use::Parameter);
      expect("=");
      binder_.current = outside;
      set->left = expression();
      binder_.current = inside;
      items.push_back(set);
    }
    items.push_back(body_through("endwith"));
    binder_.close();
    node->body = with_items(make(Type::Sequence), items);
    return node;
  }

  /// Opens a macro's scope, and reads its parameters if there are any.
  TOKLOAD_COLD Node* open_macro(const Value& name, Nodes& parameters) {
    Node* node = make(Type::Macro);
    node->value = name;
    Scope& scope = binder_.open();
    scope.has_frame = true;
    node->scope = &scope;
    if (!skip("(")) return node;
    while (has_item(")", parameters.empty())) {
      Node* parameter = variable(Use::Parameter);
      if (skip("=")) parameter->right = expression();
      parameters.push_back(parameter);
    }
    return node;
  }

  TOKLOAD_COLD Node* close_macro(Node* macro, Nodes& parameters, std::string_view closer) {
    const Lexeme* const first = next_;
    const bool was_in_loop = std::exchange(in_loop_, false);
    macro->body = body_through(closer);
    in_loop_ = was_in_loop;
    const auto add_if_used = [&](std::string_view name, Type type) {
      const auto names = [name](const Lexeme& lexeme) {
        return lexeme.type == Lexeme::Type::Name && lexeme.text == name;
      };
      const auto declares = [name](const Node* parameter) {
        return parameter->value.view() == name;
      };
      if (std::none_of(first, next_, names) ||
          std::any_of(parameters.begin(), parameters.end(), declares))
        return;
      Node* parameter = make(type);
      parameter->value = String(name);
      binder_.note(name, Use::Parameter, parameter->address);
      parameters.push_back(parameter);
    };
    add_if_used("caller", Type::Keyword);
    add_if_used("varargs", Type::Spread);
    add_if_used("kwargs", Type::SpreadNamed);
    binder_.close();
    return with_items(macro, parameters);
  }

  TOKLOAD_COLD Node* macro_block() {
    Node* node = make(Type::Set);
    node->target = variable(Use::Set);
    Nodes parameters;
    node->left = close_macro(open_macro(node->target->value, parameters), parameters, "endmacro");
    return node;
  }

  /// A call that is also given the block, as a macro named `caller`.
  TOKLOAD_COLD Node* call_block() {
    Nodes parameters;
    Node* caller = open_macro(String("caller"), parameters);
    const std::size_t inside = binder_.current;
    binder_.close();
    Node* call = expression();
    if (call->type != Type::Call) fail({"expected a call"});
    binder_.current = inside;

    Node* argument = make(Type::Keyword, close_macro(caller, parameters, "endcall"));
    argument->value = caller->value;
    Nodes arguments(call->items.begin(), call->items.end());
    arguments.push_back(argument);
    return make(Type::Output, with_items(call, arguments));
  }

  bool in_loop_ = false, marks_generation_ = false;
};

TOKLOAD_COLD inline Result<std::shared_ptr<const Program>> parse_template(std::string_view text) {
  if (text.size() > limits::kChatTemplateBytes) {
    return fail(ErrorCode::LimitExceeded,
                {"a chat template of more than ", limits::kChatTemplateBytes, " bytes"});
  }
  const auto program = std::make_shared<Program>();
  program->source = normalize_template(text);
  Context context;
  const std::vector<Lexeme> lexemes = Lexer(context, program->source).run();
  if (!context.ok()) return locate(context.error(), program->source, lexemes.back().offset);
  TOKLOAD_TRY(Parser(context, lexemes).parse(*program));
  program->arena = std::move(context.arena);
  return std::shared_ptr<const Program>(program);
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
