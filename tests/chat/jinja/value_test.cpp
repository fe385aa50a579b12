// However a template handles untrusted text, it comes out plain, and the template's own does not.
#include "chat/rendering.hpp"

namespace value_test {

using rendering::marked;
using tokload::ChatPrompt;

// Only the user writes q, z and 7, and only the templates write #.
constexpr std::string_view kRequest = R"({"messages": [
    {"role": "user", "content": " qz\nZ<q ", "zq": {"qq": ["z", 77, 7.7]}}]})";

constexpr const char* kRoutes[] = {
    "'#' + c + '#'",
    "'#' ~ c ~ '#'",
    "x * 2",
    "x[1:]",
    "x[::-1]",
    "x[2] + x[-1]",
    "x | trim",
    "x | upper",
    "x | lower",
    "x | title",
    "x | capitalize",
    "x.swapcase()",
    "x.title()",
    "x | center(20)",
    "x.zfill(20)",
    "x | indent(2, true)",
    "x | truncate(6, true, '#', 0)",
    "x | replace(' ', '#')",
    "'#.#' | replace('.', c)",
    "x.replace('', '#')",
    "x.split() | join",
    "x.rsplit('z', 1)",
    "x.splitlines()",
    "x.partition('z')",
    "x.removeprefix('#')",
    "x.strip(' ')",
    "c.join('##')",
    "'#'.join(c)",
    "x | list",
    "x | reverse",
    "x | sort | join",
    "x | unique | join",
    "x | batch(2) | map('join') | join",
    "x | map('upper') | select | list",
    "x | groupby(0)",
    "[x] | first",
    "[x] | max",
    "'#%s#' % c",
    "'#%r %.3s %9s' % (c, c, c)",
    "x % ()",
    "'#%(content)s' % m",
    "'#%s' | format(c)",
    "'#{}{!r:>20}'.format(c, c)",
    "x.format()",
    "'#{m[zq]}'.format(m=m)",
    "'{0:{1}>5}'.format('#', c[1])",
    "x.casefold()",
    "x | wordwrap(2)",
    "'#' ~ c | urlencode",
    "dict.fromkeys(x)",
    "x | e",
    "x | safe + x",
    "x | string",
    "nothing | default(x)",
    "x | tojson",
    "['#', m] | tojson(indent=1, sort_keys=true, ensure_ascii=true)",
    "['#', 1] | tojson(separators=(c, c))",
    "['#', m]",
    "{x: 1}",
    "{x: 1} | tojson",
    "'#' ~ m.keys()",
    "'#' ~ m | dictsort",
    "'#' ~ m | items | list",
    "dict(m, a='#')",
    "namespace(a=x)",
    "'#' ~ m.zq.qq[1]",
    "'#' ~ (m.zq.qq[1] + 0) ~ -m.zq.qq[2]",
    "'#%d %.1f' % (m.zq.qq[1], m.zq.qq[2])",
    "'#%c' % (m.zq.qq[1] + 4)",
    "'#' ~ m.zq.qq[1] | string | int",
    "'#' ~ m.zq.qq[2] | round(1) | abs | float",
    "strftime_now(x)",
    "cycler(x).next()",
};

constexpr const char* kBlocks[] = {
    "{% for letter in x %}{{ letter }}{% endfor %}",
    "{% for key in m %}#{{ key }}{% endfor %}",
    "{% set text %}#{{ c }}{% endset %}{{ text | trim }}",
    "{% filter upper %}#{{ c }}{% endfilter %}",
    "{% macro f(a) %}#{{ a }}{{ kwargs }}{% endmacro %}{{ f(c, **m.zq) | lower }}",
    "{% macro f() %}#{{ caller() }}{% endmacro %}{% call f() %}{{ c }}{% endcall %}",
    ("{% set ns = namespace(a='') %}{% for i in range(99) %}{% set ns.a = ns.a + '#' + c %}"
     "{% endfor %}{{ ns.a }}"),
};

void check_route(const std::string& route) {
  INFO(route);
  const std::string start =
      "{% set m = messages[0] %}{% set c = m.content %}{% set x = '#' + c + '#' %}";
  const ChatPrompt prompt = rendering::render_as_given(start + route, kRequest).value();
  INFO(marked(prompt));
  std::string plain, trusted = prompt.text;
  for (const tokload::Offset part : prompt.plain) {
    plain += prompt.text.substr(part.begin, part.end - part.begin);
    trusted.replace(part.begin, part.end - part.begin, part.end - part.begin, ' ');
  }
  CHECK(plain.find_first_of("qzQZ7") != plain.npos);
  CHECK(trusted.find_first_of("qzQZ7") == trusted.npos);
  CHECK(!testing::contains(plain, "#"));
  CHECK(testing::contains(trusted, "#"));
}

TEST_CASE("origins survive every route to the prompt") {
  for (const char* expression : kRoutes) check_route(std::string("{{ ") + expression + " }}");
  for (const char* block : kBlocks) check_route(block);
}

}  // namespace value_test
