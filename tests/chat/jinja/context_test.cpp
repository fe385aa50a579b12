// The budgets of a rendering.
#include "chat/rendering.hpp"

namespace context_test {

using namespace rendering;
using tokload::ErrorCode;

TEST_CASE("a rendering's depth is bounded") {
  const std::string deep =
      "{% set ns = namespace(a=[], b=[]) %}{% for i in range(1000) %}{% set ns.a = [ns.a] %}{% set "
      "ns.b = [ns.b] %}{% endfor %}";
  const std::string templates[] = {
      "{{ 1" + repeated("+1", 1000) + " }}",
      "{{ 1" + repeated("|abs", 1000) + " }}",
      "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}",
      "{% for a in [1] recursive %}{{ loop([1]) }}{% endfor %}",
      "{% set ns = namespace() %}{% set ns.me = ns %}{{ ns }}",
      "{{ ('{:' * 1000).format(*range(1000)) }}",
      deep + "{{ ns.a }}",
      deep + "{{ ns.a | tojson }}",
      deep + "{{ ns.a == ns.b }}",
      deep + "{{ ns.a | map(*['map'] * 1000) | list }}",
  };
  for (const std::string& text : templates) check_failure(text, ErrorCode::LimitExceeded, "depth");
}

TEST_CASE("a rendering's steps, memory and text are bounded") {
  const Budget small{100000, 1 << 20, 20000};
  const std::string doubling = "{% set ns = namespace(a='a', b='a') %}{% for i in range(60) %}";
  const std::string shared =
      doubling + "{% set ns.a = [ns.a, ns.a] %}{% set ns.b = [ns.b, ns.b] %}{% endfor %}";
  const std::pair<std::string, const char*> cases[] = {
      {"{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "steps"},
      {"{{ 'a' * 5000 ~ 'b' in 'a' * 15000 }}", "steps"},
      {shared + "{{ ns.a == ns.b }}", "steps"},
      {shared + "{{ ns.a }}", "text"},
      {doubling + "{% set ns.a = ns.a + ns.a %}{% endfor %}", "text"},
      {"{% for a in range(9999) %}output{% endfor %}", "text"},
      {"{{ 'ab' * 2 ** 62 }}", "text"},
      {"{{ '%99999999999d' % 1 }}", "text"},
      {"{{ [1] | tojson(indent=2 ** 40) }}", "text"},
      {"{{ [1] * 2 ** 62 }}", "memory"},
      {"{{ [1] | batch(2 ** 62, 0) | list }}", "memory"},
      {"{% for a in range(9999) %}{% set b = 'a' * 9999 %}{% endfor %}", "memory"},
  };
  for (const auto& [text, unit] : cases) check_failure(text, ErrorCode::LimitExceeded, unit, small);
}

TEST_CASE("gathering text, lists or keys in a loop takes linear steps and memory") {
  const char* text =
      "{% set ns = namespace(text='', list=[]) %}{% for i in range(5000) %}"
      "{% set ns.text = ns.text + 'ten bytes ' %}{% set ns.list = ns.list + [i] %}{% endfor %}"
      "{{ ns.text | length }} {{ ns.list | unique | list | length }}";
  CHECK(render_as_given(text, kGreeting, {200000, 4 << 20, 1 << 20}).value().text == "50000 5000");
}

}  // namespace context_test
