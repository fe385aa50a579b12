#pragma once

#include "tokload/detail/chat/jinja/loop.hpp"
#include "tokload/detail/chat/jinja/parser.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// What a rendering wrote in its {% generation %} blocks, or in some turns of its loops. Those
/// inside others are left out, as are those that wrote nothing.
struct Trace {
  struct Stretch {
    String text;
    std::size_t earliest;  ///< Where it can be in the prompt.
    bool is_direct;        ///< It is just there. Otherwise a macro or a block gave it as a value.
  };
  bool (*follows)(Context&, const Value& item) = nullptr;  ///< Picks the turns, by their item.
  std::vector<Stretch> stretches;
};

/// Renders a Program once, by walking its tree. The two functions that recurse only dispatch, and
/// the work is kept out of line, so that a level of depth takes little stack.
class Evaluator {
 public:
  Evaluator(Context& context, const Program& program, Trace* trace = nullptr)
      : context_(context), program_(program), trace_(trace) {}

  /// `look_up` gives the value of a name, or an omitted one. The text lives in the context's arena.
  template <class LookUp>
  Result<String> render(const LookUp& look_up) && {
    frame_ = new_frame(program_.frame_size, nullptr);
    for (const Global& global : program_.globals) {
      const Value given = look_up(global.name);
      frame_->slots[global.slot] = given.is_given() ? given : global.otherwise;
    }
    execute(*program_.root);
    if (!context_.ok()) return locate(context_.error(), program_.source, failed_at_->offset);
    return out_;
  }

 private:
  using Type = Node::Type;
  enum class Flow : std::uint8_t { On, Break, Continue };

  /// The innermost node under way at a failure takes the blame.
  void note_failure(const Node& node) {
    if (!context_.ok() && failed_at_ == nullptr) failed_at_ = &node;
  }

  // Variables

  [[nodiscard]] Value& variable(Address address) const {
    Frame* frame = frame_;
    for (std::uint32_t hop = 0; hop < address.hops; ++hop) frame = frame->outer;
    return frame->slots[address.slot];
  }

  Frame* new_frame(std::uint32_t size, Frame* outer) {
    Value* slots = context_.arena.allocate<Value>(size);
    std::uninitialized_fill_n(slots, size, Value());
    return context_.arena.make(Frame{slots, outer});
  }

  /// The caller puts `frame_` back afterwards.
  TOKLOAD_NOINLINE void enter(const Scope& scope, Frame* outer) {
    frame_ = scope.has_frame ? new_frame(scope.frame_size, outer) : outer;
    context_.spend(scope.copies.size());
    for (const Scope::Copy& copy : scope.copies) frame_->slots[copy.slot] = variable(copy.from);
  }

  TOKLOAD_NOINLINE void assign(const Node& target, const Value& value) {
    if (target.type == Type::Name) {
      variable(target.address) = value;
    } else if (target.type == Type::Attribute) {
      const Value& owner = variable(target.left->address);
      if (!owner.is(Kind::Namespace))
        return void(context_.fail({"only a namespace's attributes can be set"}));
      put(context_, owner.dict(), target.value, value);
    } else {
      const List items = items_of(context_, value);
      if (items.size != target.items.size())
        return void(context_.fail(
            {"expected ", target.items.size(), " values to unpack, found ", items.size}));
      for (std::size_t at = 0; at < items.size; ++at) assign(*target.items[at], items[at]);
    }
  }

  // Statements

  TOKLOAD_NOINLINE void execute(const Node& node) {
    if (const Context::Level level(context_); level) {
      switch (node.type) {
        case Type::Sequence: execute_all(node); break;
        case Type::Scoped:
          enter(*node.scope, frame_);
          execute(*node.body);
          break;
        case Type::Generation: execute_traced(*node.body, &Evaluator::execute); break;
        case Type::Output: output(node); break;
        case Type::Set: set(node); break;
        case Type::If: branch(node); break;
        case Type::For: start_loop(node); break;
        default: flow_ = node.type == Type::Break ? Flow::Break : Flow::Continue;
      }
    }
    note_failure(node);
  }

  void execute_all(const Node& sequence) {
    for (const Node* statement : sequence.items) {
      execute(*statement);
      if (flow_ != Flow::On || !context_.ok()) return;
    }
  }

  void execute_traced(const Node& body, void (Evaluator::*run_body)(const Node&)) {
    Trace* const trace = std::exchange(trace_, nullptr);
    const std::size_t begin = out_.size;
    (this->*run_body)(body);
    trace_ = trace;
    if (trace == nullptr || out_.size == begin || !context_.spend(8)) return;
    const bool is_direct = prompt_size_ == kNowhere;
    trace->stretches.push_back({out_.from(begin), is_direct ? begin : prompt_size_, is_direct});
  }

  TOKLOAD_NOINLINE void output(const Node& node) {
    const Value value = evaluate(*node.left);
    if (flow_ == Flow::On) Printer(context_, out_).str(value);
  }

  TOKLOAD_NOINLINE void set(const Node& node) {
    const Value value = evaluate(*node.left);
    if (flow_ == Flow::On) assign(*node.target, value);
  }

  TOKLOAD_NOINLINE bool holds(const Node& condition) { return is_true(evaluate(condition)); }

  void branch(const Node& node) {
    std::size_t at = 0;
    while (at + 1 < node.items.size() && !holds(*node.items[at])) at += 2;
    if (at < node.items.size()) execute_all(*node.items[std::min(at + 1, node.items.size() - 1)]);
  }

  TOKLOAD_NOINLINE void start_loop(const Node& node) {
    run(new_loop(node, frame_, 0, evaluate(*node.left)));
  }

  TOKLOAD_NOINLINE Loop& new_loop(const Node& node, Frame* frame, std::size_t depth,
                                  const Value& source) {
    Loop& loop = *context_.arena.make(
        Loop{&node, frame, depth, source.has_items() ? source : items_of(context_, source)});
    if (node.test != nullptr) std::swap(loop.items, loop.candidates);
    return loop;
  }

  void run(Loop& loop) {
    const Node& node = *loop.node;
    Frame* const caller = frame_;
    bool completed_a_turn = false;  // Jinja runs `else` unless a turn reached the body's end.
    for (std::size_t index = 0; begin_turn(loop, index); ++index) {
      if (trace_ != nullptr && trace_->follows != nullptr &&
          trace_->follows(context_, loop.items.item(index))) {
        execute_traced(*node.body, &Evaluator::execute_all);
      } else {
        execute_all(*node.body);
      }
      const Flow flow = std::exchange(flow_, Flow::On);
      completed_a_turn = completed_a_turn || flow == Flow::On;
      if (flow == Flow::Break) break;
    }
    frame_ = loop.frame;
    if (!completed_a_turn && node.right != nullptr) execute(*node.right);
    frame_ = caller;
  }

  TOKLOAD_NOINLINE bool begin_turn(Loop& loop, std::size_t index) {
    sift(loop, index + 1);
    if (index >= loop.items.size() || !context_.spend()) return false;
    loop.index = index;
    enter(*loop.node->scope, loop.frame);
    variable(loop.node->address) = Value(&loop);
    assign(*loop.node->target, loop.items.item(index));
    return true;
  }

  /// Tests candidates until the loop has so many items, or none is left.
  void sift(Loop& loop, std::size_t count) {
    while (loop.tested < loop.candidates.size() && loop.items.size() < count && context_.ok())
      test_candidate(loop);
  }

  TOKLOAD_NOINLINE void test_candidate(Loop& loop) {
    const Node& sieve = *loop.node->test;
    const Value candidate = loop.candidates.item(loop.tested++);
    Frame* const caller = std::exchange(frame_, loop.frame);
    assign(*sieve.target, candidate);
    if (holds(*sieve.left)) {
      List items = loop.items.list();
      context_.push(items, candidate);
      loop.items = items;
    }
    frame_ = caller;
  }

  /// What `write` outputs.
  template <class Write>
  Value capture(const Write& write) {
    const String outer = std::exchange(out_, {});
    const std::size_t before = prompt_size_;
    if (before == kNowhere) prompt_size_ = outer.size;
    write();
    prompt_size_ = before;
    return std::exchange(out_, outer);
  }

  // Expressions

  TOKLOAD_ALWAYS_INLINE Value evaluate(const Node& node) {
    if (node.type == Type::Literal) return node.value;
    return node.type == Type::Name ? variable(node.address) : evaluate_compound(node);
  }

  TOKLOAD_NOINLINE Value evaluate_compound(const Node& node) {
    const Context::Level level(context_);
    const Value value = level && context_.spend(node.items.size()) ? dispatch(node) : Value();
    note_failure(node);
    return value;
  }

  Value dispatch(const Node& node) {
    switch (node.type) {
      case Type::List:
      case Type::Tuple: return list(node);
      case Type::Dict: return dict(node);
      case Type::Attribute: return attribute(node);
      case Type::Subscript: return subscript(node);
      case Type::Slice: return slice(node);
      case Type::Call: return call(node);
      case Type::Filter:
      case Type::Test: return filter_or_test(node);
      case Type::Not: return Value::boolean(!holds(*node.left));
      case Type::And:
      case Type::Or: return logical(node);
      case Type::Arithmetic:
      case Type::Concat: return binary(node);
      case Type::Sign: return sign(node);
      case Type::Compare: return comparison(node);
      case Type::Conditional: return conditional(node);
      case Type::Capture: return captured_block(node);
      default: return Value::macro(node, frame_);
    }
  }

  TOKLOAD_NOINLINE Value list(const Node& node) {
    Value* items = context_.arena.allocate<Value>(node.items.size());
    for (std::size_t at = 0; at < node.items.size(); ++at)
      new (items + at) Value(evaluate(*node.items[at]));
    return {List{items, nullptr, to_u32(node.items.size())},
            node.type == Type::List ? Kind::List : Kind::Tuple};
  }

  TOKLOAD_NOINLINE Value dict(const Node& node) {
    const Value mapping = new_dict(context_);
    for (std::size_t at = 0; at < node.items.size(); at += 2) {
      const Value key = evaluate(*node.items[at]);
      put(context_, mapping.dict(), key, evaluate(*node.items[at + 1]));
    }
    return mapping;
  }

  Value loop_attribute(Loop& loop, LoopField field) {
    sift(loop, items_needed(loop, field));
    return read_field(context_, loop, field);
  }

  TOKLOAD_NOINLINE Value attribute(const Node& node) {
    return attribute_of(evaluate(*node.left), node);
  }

  Value attribute_of(const Value& owner, const Node& node) {
    if (owner.is(Kind::Loop)) return loop_attribute(owner.loop(), node.field);
    return get_attribute(context_, owner, node.value, node.methods);
  }

  TOKLOAD_NOINLINE Value subscript(const Node& node) {
    const Value owner = evaluate(*node.left), key = evaluate(*node.right);
    if (owner.is(Kind::Loop) && key.is(Kind::String))
      return loop_attribute(owner.loop(), loop_field(key.view()));
    return get_item(context_, owner, key);
  }

  TOKLOAD_NOINLINE Value slice(const Node& node) {
    const Value owner = evaluate(*node.left);
    const Value start = evaluate(*node.items[0]), stop = evaluate(*node.items[1]);
    return slice_of(context_, owner, start, stop, evaluate(*node.items[2]));
  }

  TOKLOAD_NOINLINE Value logical(const Node& node) {
    const Value left = evaluate(*node.left);
    return is_true(left) == (node.type == Type::Or) ? left : evaluate(*node.right);
  }

  TOKLOAD_NOINLINE Value binary(const Node& node) {
    const Value left = evaluate(*node.left), right = evaluate(*node.right);
    if (node.type == Type::Arithmetic) return arithmetic(context_, node.op, left, right);
    String text = to_str(context_, left);
    Printer(context_, text).str(right);
    return text;
  }

  TOKLOAD_NOINLINE Value sign(const Node& node) {
    const Value number = evaluate(*node.left);
    if (!number.is_number()) return context_.reject("a sign", number);
    return arithmetic(context_, Operator::Multiply, number,
                      Value::integer(node.op == Operator::Add ? 1 : -1));
  }

  TOKLOAD_NOINLINE Value comparison(const Node& node) {
    Value left = evaluate(*node.left);
    for (const Node* operand : node.items) {
      const Value right = evaluate(*operand->right);
      if (!compare(context_, operand->op, left, right)) return Value::boolean(false);
      left = right;
    }
    return Value::boolean(true);
  }

  TOKLOAD_NOINLINE Value conditional(const Node& node) {
    const Node* chosen = holds(*node.test) ? node.left : node.right;
    return chosen != nullptr ? evaluate(*chosen) : Value();
  }

  TOKLOAD_NOINLINE Value captured_block(const Node& node) {
    return capture([&] { execute(*node.body); });
  }

  // Calls

  TOKLOAD_NOINLINE Arguments arguments(const Node& node) {
    if (node.items.empty()) return {};
    Block<Value> room{context_.arena.allocate<Value>(node.items.size()), to_u32(node.items.size()),
                      0};
    List positional{room.end, &room, 0};
    Dict named;
    for (const Node* argument : node.items) {
      const bool plain = argument->type < Type::Keyword;
      const Value value = evaluate(plain ? *argument : *argument->left);
      if (plain) {
        context_.push(positional, value);
      } else if (argument->type == Type::Keyword) {
        put(context_, named, argument->value, value);
      } else if (argument->type == Type::Spread) {
        positional = extended(context_, positional, items_of(context_, value));
      } else {
        spread_named(value, named);
      }
    }
    return {{positional.data, positional.size}, named};
  }

  TOKLOAD_NOINLINE void spread_named(const Value& mapping, Dict& named) {
    if (!mapping.is(Kind::Dict)) return void(context_.reject("**", mapping));
    for (std::size_t at = 0; at < mapping.dict().size; ++at) {
      const Value& name = mapping.dict().key(at);
      if (!name.is(Kind::String)) return void(context_.reject("an argument's name", name));
      put(context_, named, name, mapping.dict().value(at));
    }
  }

  TOKLOAD_NOINLINE Value filter_or_test(const Node& node) {
    if (node.builtin == nullptr)
      return fail_unknown(context_, node.type == Type::Test ? "test" : "filter", node.value.view());
    const Value input = evaluate(*node.left);
    return invoke(context_, *node.builtin, input, arguments(node));
  }

  TOKLOAD_NOINLINE Value call(const Node& node) {
    Value owner;
    const bool is_method = node.left->type == Type::Attribute;
    const Value callee = is_method ? method(*node.left, owner) : evaluate(*node.left);
    const Arguments given = arguments(node);
    if (callee.is(Kind::Function))
      return invoke(context_, callee.builtin(), callee.self() != nullptr ? *callee.self() : callee,
                    given);
    if (callee.is(Kind::Macro)) return call_macro(callee, given);
    if (callee.is(Kind::Loop)) return call_loop(callee.loop(), given);
    if (!is_method || !callee.is(Kind::Undefined)) return context_.reject("a call", callee);
    return context_.fail({"the method ", quote(node.left->value.view()),
                          " is not supported on a value of type ", type_name(owner)},
                         ErrorCode::Unsupported);
  }

  Value method(const Node& node, Value& owner) {
    owner = evaluate(*node.left);
    const Value found = attribute_of(owner, node);
    note_failure(node);
    return found;
  }

  TOKLOAD_NOINLINE Value call_loop(const Loop& outer, const Arguments& given) {
    if (!outer.node->scope->has_frame || given.positional.size() != 1) {
      return context_.fail({"only a recursive loop can be called, and with one argument"});
    }
    return capture(
        [&] { run(new_loop(*outer.node, outer.frame, outer.depth + 1, given.positional[0])); });
  }

  TOKLOAD_NOINLINE Value call_macro(const Value& macro, const Arguments& given) {
    Frame* const caller = frame_;
    enter(*macro.node().scope, macro.outer());
    bind(macro.node(), given);
    for (const Node* parameter : macro.node().items) {
      if (variable(parameter->address).is_given()) continue;
      variable(parameter->address) = parameter->right != nullptr
                                         ? evaluate(*parameter->right)
                                         : Value::undefined(parameter->value.view());
    }
    const Value text = capture([&] { execute_all(*macro.node().body); });
    frame_ = caller;
    return text;
  }

  /// Sets each parameter to its argument, or to an omitted value.
  TOKLOAD_NOINLINE void bind(const Node& macro, const Arguments& given) {
    Span<const Value> positional = given.positional;
    std::size_t named_left = given.named.size;
    Dict taken;
    context_.spend(macro.items.size());
    for (const Node* parameter : macro.items) {
      Value& value = variable(parameter->address) = Value::omitted();
      if (parameter->type == Type::Spread) {
        value = context_.tuple(std::exchange(positional, {}));
      } else if (parameter->type == Type::SpreadNamed) {
        value = new_dict(context_);
        for (std::size_t at = 0; at < given.named.size; ++at) {
          if (!find(context_, taken, given.named.key(at)).is_given())
            put(context_, value.dict(), given.named.key(at), given.named.value(at));
        }
        named_left = 0;
      } else if (parameter->type == Type::Name && !positional.empty()) {
        value = positional[0];
        positional = positional.from(1);
      } else if (value = find(context_, given.named, parameter->value); value.is_given()) {
        if (put(context_, taken, parameter->value, {})) --named_left;
      }
    }
    if (!positional.empty() || named_left != 0)
      context_.fail(
          {"the macro ", quote(macro.value.view()), " is given an argument that it does not take"});
  }

  Context& context_;
  const Program& program_;
  Trace* trace_;
  Frame* frame_ = nullptr;
  String out_;
  std::size_t prompt_size_ = kNowhere;  ///< While `out_` is being captured.
  Flow flow_ = Flow::On;
  const Node* failed_at_ = nullptr;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
