#pragma once

#include "tokload/detail/chat/jinja/binder.hpp"
#include "tokload/detail/chat/jinja/filters.hpp"
#include "tokload/detail/chat/jinja/lexer.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// Jinja's expressions, by recursive descent. After a failure every lexeme reads as the End, so
/// all loops stop and callers need no checks.
class ExpressionParser {
 protected:
  using Type = Node::Type;
  using Nodes = std::vector<const Node*>;

  ExpressionParser(Context& context, const std::vector<Lexeme>& lexemes)
      : context_(context), binder_(context.arena), next_(lexemes.data()), end_(&lexemes.back()) {}

  /// Holds a level of nesting.
  class Nesting {
   public:
    explicit Nesting(ExpressionParser& parser) : depth_(parser.depth_) {
      if (++depth_ > limits::kNesting)
        parser.fail({"nested more than ", limits::kNesting, " levels deep"},
                    ErrorCode::LimitExceeded);
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

   private:
    std::size_t& depth_;
  };

  void fail(std::initializer_list<MessagePart> parts, ErrorCode code = ErrorCode::Template) {
    if (context_.ok()) failed_at_ = next_->offset;
    context_.fail(parts, code);
    next_ = end_;
  }
  void fail_expecting(std::string_view wanted) {
    fail({"expected ", wanted, ", found ", next_ == end_ ? "the end" : quote(next_->text)});
  }

  /// Whether a symbol or a name comes next, or so many lexemes later.
  [[nodiscard]] TOKLOAD_NOINLINE bool at(std::string_view text, std::ptrdiff_t ahead = 0) const {
    return end_ - next_ > ahead && next_[ahead].type != Lexeme::Type::Text &&
           next_[ahead].text == text;
  }
  TOKLOAD_NOINLINE bool skip(std::string_view text) { return at(text) && ++next_ != nullptr; }
  void expect(std::string_view text) {
    if (!skip(text)) fail_expecting(quote(text));
  }
  TOKLOAD_COLD String take_name() {
    if (next_->type == Lexeme::Type::Name) return next_++->text;
    fail_expecting("a name");
    return {};
  }
  /// Steps to the next item of a list that ends with `closer`, or else past the closer.
  TOKLOAD_COLD bool has_item(std::string_view closer, bool is_first) {
    if (!is_first && !at(closer)) expect(",");
    return context_.ok() && !skip(closer);
  }

  TOKLOAD_NOINLINE Node* make(Type type, const Node* left = nullptr) {
    Node* node = context_.arena.make(Node{});
    node->type = type;
    node->offset = next_->offset;
    node->left = left;
    return node;
  }
  TOKLOAD_COLD Node* literal(const Value& value) {
    Node* node = make(Type::Literal);
    node->value = value;
    return node;
  }
  Node* with_items(Node* node, const Nodes& items) {
    node->items = {context_.arena.copy(items.data(), items.size()), items.size()};
    return node;
  }
  Node* variable(Binder::Use use) {
    Node* node = make(Type::Name);
    node->value = take_name();
    binder_.note(node->value.view(), use, node->address);
    return node;
  }

  /// An expression, or several with commas between them.
  TOKLOAD_COLD Node* expressions(bool allows_conditional = true) {
    Node* first = allows_conditional ? expression() : binary(kOr);
    if (!at(",")) return first;
    Nodes items{first};
    while (skip(",") && !at(")") && !at("}}") && !at("%}") && !at("recursive"))
      items.push_back(allows_conditional ? expression() : binary(kOr));
    return with_items(make(Type::Tuple), items);
  }

  TOKLOAD_COLD Node* expression() {
    const Nesting nesting(*this);
    Node* node = binary(kOr);
    while (skip("if")) {
      node = make(Type::Conditional, node);
      node->test = binary(kOr);
      if (skip("else")) node->right = expression();
    }
    return node;
  }

  /// A filter's name and arguments.
  TOKLOAD_COLD Node* filter(const Node* input) {
    Node* node = make(Type::Filter, input);
    node->value = take_name();
    node->builtin = find_filter(node->value.view());
    return at("(") ? arguments(node) : node;
  }

  /// The name that follows a dot.
  TOKLOAD_COLD Node* attribute(const Node* left) {
    Node* node = make(Type::Attribute, left);
    node->value = take_name();
    node->methods = Methods::named(node->value.view());
    node->field = loop_field(node->value.view());
    return node;
  }

  Context& context_;
  Binder binder_;
  const Lexeme* next_;
  const Lexeme* end_;
  std::uint32_t failed_at_ = 0;

 private:
  enum Precedence : int { kNone, kOr, kAnd, kNot, kCompare, kSum, kConcat, kProduct, kPower };

  struct Infix {
    Precedence precedence;
    Type type;
    Operator op = Operator::Add;
  };

  [[nodiscard]] Infix infix() const {
    if (at("or")) return {kOr, Type::Or};
    if (at("and")) return {kAnd, Type::And};
    if (at("~")) return {kConcat, Type::Concat};
    if (at("not") && at("in", 1)) return {kCompare, Type::Operand, Operator::NotIn};
    for (std::size_t number = 0; number < std::size(kOperatorNames); ++number) {
      if (!at(kOperatorNames[number])) continue;
      const auto op = static_cast<Operator>(number);
      if (op >= Operator::Equal) return {kCompare, Type::Operand, op};
      return {op <= Operator::Subtract ? kSum
              : op == Operator::Power  ? kPower
                                       : kProduct,
              Type::Arithmetic, op};
    }
    return {kNone, Type::Literal};
  }

  /// Operators that bind at least as tightly as `lowest`. In Jinja all group from the left.
  TOKLOAD_COLD Node* binary(int lowest) {
    Node* node = nullptr;
    if (lowest <= kNot && skip("not")) {
      const Nesting nesting(*this);
      node = make(Type::Not, binary(kNot));
    } else {
      node = filters_and_tests(unary());
    }
    for (Infix next = infix(); next.precedence >= lowest; next = infix()) {
      if (next.precedence != kCompare) {
        node = right_side(next, node);
        continue;
      }
      Nodes operands;
      node = make(Type::Compare, node);
      for (; next.precedence == kCompare; next = infix())
        operands.push_back(right_side(next, nullptr));
      with_items(node, operands);
    }
    return node;
  }

  Node* right_side(Infix infix, const Node* left) {
    Node* node = make(infix.type, left);
    node->op = infix.op;
    next_ += infix.op == Operator::NotIn ? 2 : 1;
    node->right = binary(infix.precedence + 1);
    return node;
  }

  Node* unary() {
    if (!at("-") && !at("+")) return postfixes(primary());
    const Nesting nesting(*this);
    if (!context_.ok()) return make(Type::Literal);
    Node* node = make(Type::Sign);
    node->op = next_++->text == "-" ? Operator::Subtract : Operator::Add;
    node->left = unary();
    return node;
  }

  Node* primary() {
    if (next_->type == Lexeme::Type::Literal) return constant();
    if (skip("true") || skip("True")) return literal(Value::boolean(true));
    if (skip("false") || skip("False")) return literal(Value::boolean(false));
    if (skip("none") || skip("None")) return literal(Value::none());
    if (next_->type == Lexeme::Type::Name) return variable(Binder::Use::Read);
    if (skip("(")) {
      Node* node = at(")") ? make(Type::Tuple) : expressions();
      expect(")");
      return node;
    }
    const bool is_dict = at("{");
    Node* node = make(is_dict ? Type::Dict : Type::List);
    if (!skip("{") && !skip("[")) fail_expecting("an expression");
    Nodes items;
    while (has_item(is_dict ? "}" : "]", items.empty())) {
      items.push_back(expression());
      if (!is_dict) continue;
      expect(":");
      items.push_back(expression());
    }
    return with_items(node, items);
  }

  /// A number, or strings side by side.
  TOKLOAD_COLD Node* constant() {
    Node* node = literal(next_->value);
    for (++next_; node->value.is(Kind::String) && next_->type == Lexeme::Type::Literal &&
                  next_->value.is(Kind::String);
         ++next_) {
      node->value = add_strings(context_, node->value, next_->value);
    }
    // A rendering must not grow the template's own strings in place.
    if (node->value.is(Kind::String)) node->value = String(node->value.view());
    return node;
  }

  TOKLOAD_COLD Node* postfixes(Node* node) {
    for (;;) {
      if (at("(")) {
        node = arguments(make(Type::Call, node));
      } else if (skip("[")) {
        node = subscript(node);
      } else if (!skip(".")) {
        return node;
      } else if (next_->value.is(Kind::Int)) {
        node = make(Type::Subscript, node);
        node->right = constant();
      } else {
        node = attribute(node);
      }
    }
  }

  TOKLOAD_COLD Node* subscript(const Node* left) {
    Node* node = make(Type::Subscript, left);
    const auto bound = [this] {
      return at(":") || at("]") ? literal(Value::none()) : expression();
    };
    node->right = at(":") ? bound() : expressions();
    if (skip(":")) {
      node->type = Type::Slice;
      const Node* stop = bound();
      skip(":");
      with_items(node, {node->right, stop, bound()});
    }
    expect("]");
    return node;
  }

  TOKLOAD_COLD Node* arguments(Node* call) {
    Nodes items;
    expect("(");
    while (has_item(")", items.empty())) {
      const Type type = skip("*") ? Type::Spread : skip("**") ? Type::SpreadNamed : Type::Keyword;
      if (type == Type::Keyword && !at("=", 1)) {
        items.push_back(expression());
        continue;
      }
      Node* argument = make(type);
      if (type == Type::Keyword) {
        argument->value = take_name();
        expect("=");
      }
      argument->left = expression();
      items.push_back(argument);
    }
    return with_items(call, items);
  }

  TOKLOAD_COLD Node* filters_and_tests(Node* node) {
    for (;;) {
      if (skip("|")) {
        node = filter(node);
      } else if (skip("is")) {
        node = skip("not") ? make(Type::Not, test(node)) : test(node);
      } else if (at("(")) {
        node = arguments(make(Type::Call, node));
      } else {
        return node;
      }
    }
  }

  Node* test(const Node* input) {
    Node* node = make(Type::Test, input);
    node->value = take_name();
    node->builtin = find_test(node->value.view());
    if (at("(")) return arguments(node);
    const bool has_operand =
        next_->type == Lexeme::Type::Literal || at("[") || at("{") ||
        (next_->type == Lexeme::Type::Name && !at("else") && !at("or") && !at("and"));
    return has_operand ? with_items(node, {postfixes(primary())}) : node;
  }

  std::size_t depth_ = 0;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
