#include "tokload/detail/support/json.hpp"

#include <cmath>

#include "testing.hpp"
#include "tokload/detail/support/json_writer.hpp"

namespace json_test {
using namespace tokload;
using namespace tokload::detail;

std::string error_of(std::string_view text) {
  const auto document = parse_json(text);
  return document ? "" : document.error().what();
}

TEST_CASE("JSON keeps order and types, and the last of equal keys") {
  const auto document = parse_json(
      "\xEF\xBB\xBF { \"b\" : [1, 1.0, \"x\\n\", null, true], \"\\u0061\": {}, \"c\": 1, \"c\": 2 "
      "}\r\n");
  REQUIRE(document);
  const Json& root = document->root();
  CHECK(root.size() == 4);
  CHECK(root.at(1).key() == "a");
  CHECK(root["b"].at(0).integer() == 1);
  CHECK(root["b"].at(1).type() == Json::Type::Float);
  CHECK(root["b"].at(2).string() == "x\n");
  CHECK(root["b"].at(3).type() == Json::Type::Null);
  CHECK(root["b"].at(4).bool_or(false));
  CHECK(root["c"].integer() == 2);
  CHECK(root["d"]["e"].at(3).type() == Json::Type::Absent);
}

TEST_CASE("JSON takes the numbers that Python writes") {
  const auto document = parse_json(
      "[Infinity, -Infinity, NaN, 1000000000000000019884624838656, -9223372036854775808, 1e999]");
  REQUIRE(document);
  const Json& root = document->root();
  CHECK(root.at(0).number() > 1e308);
  CHECK(root.at(1).number() < -1e308);
  CHECK(std::isnan(root.at(2).number()));
  CHECK(root.at(3).type() == Json::Type::Integer);
  CHECK(!root.at(3).integer());
  CHECK(root.at(3).number() == 1e30);
  CHECK(root.at(4).integer() == INT64_MIN);
  CHECK(std::isinf(root.at(5).number()));
}

TEST_CASE("a fraction of many digits is the double that Python reads") {
  const auto document = parse_json(
      "[0.33333333333333333333333333333333333333, -0.0012345678901234567890123E+4,"
      " 0.1000000000000000055511151231257827, 0.50000000000000005551115123125782702118158340454102,"
      " 0.99999999999999999999e-400]");
  REQUIRE(document);
  const Json& root = document->root();
  CHECK(root.at(0).number() == 0.3333333333333333);
  CHECK(root.at(1).number() == -12.345678901234567);
  CHECK(root.at(2).number() == 0.1);
  CHECK(root.at(3).number() == 0.5000000000000001);
  CHECK(root.at(4).number() == 0.0);
}

TEST_CASE("a number keeps as many digits as fit, and holds nothing else") {
  const auto parts = [](std::string_view text) {
    const JsonNumber number = JsonNumber::parse(text).value();
    return std::pair<std::uint64_t, std::int64_t>(number.significand, number.exponent);
  };
  CHECK(parts("-12.345678901234567") ==
        std::pair<std::uint64_t, std::int64_t>(12345678901234567, -15));
  CHECK(parts("987654321098765432109876") ==
        std::pair<std::uint64_t, std::int64_t>(9876543210987654321U, 5));
  for (std::size_t at = 0; at < 16; ++at) {
    for (const char other : {'/', ':', '?', '\xB0', '\xFF'}) {
      std::string text(16, '7');
      text[at] = other;
      CHECK_FALSE(JsonNumber::parse(text));
    }
  }
}

TEST_CASE("JSON may be a lone scalar") {
  CHECK(parse_json(" \"a\\\"\" ")->root().string() == "a\"");
  CHECK(parse_json("-12")->root().integer() == -12);
}

TEST_CASE("half of a surrogate pair reads as U+FFFD, in keys and in values") {
  // As JavaScript's JSON.parse(text).toWellFormed() gives them.
  const std::string lost = "\xEF\xBF\xBD", face = "\xF0\x9F\x98\x80";
  const std::pair<std::string, std::string> strings[] = {
      {R"("a\ud83d")", "a" + lost},
      {R"("\uDE00a")", lost + "a"},
      {R"("\ude00\ud83d")", lost + lost},
      {R"("\ud83d\ud83d\uDE00")", lost + face},
      {R"("\ud83d\u0041\ud83d\n")", lost + "A" + lost + "\n"},
      {R"("\\ud83d\udbff\udfff\ud7ff\ue000")", "\\ud83d\xF4\x8F\xBF\xBF\xED\x9F\xBF\xEE\x80\x80"},
      {R"("\"\/\b\f\r\t\u0000")", std::string("\"/\b\f\r\t\0", 7)}};
  for (const auto& [written, meant] : strings) {
    const auto document = parse_json("{" + written + ": " + written + "}").value();
    CHECK(std::string(document[meant].string()) == meant);
  }
  for (const char* text :
       {R"(["\ud83"])", R"(["\ud83d\ude0"])", R"(["\u00g0"])", R"(["\U0041"])"}) {
    CHECK(!error_of(text).empty());
  }
}

TEST_CASE("Bad JSON is refused") {
  for (const char* text :
       {"", "1,2", "1] [2", "[1,]", "[01]", "[1.]", "[tru]", "[\"a\":1]", "{\"a\"}", "{\"a\":}",
        "{} {}", "[\"\\x\"]", "[\"\xFF\"]", "[1 2]", "{1:2}", "]"}) {
    INFO(text);
    CHECK(!error_of(text).empty());
  }
  CHECK(error_of("[\n1,\nx,2]").find("line 3") != std::string::npos);
  CHECK(error_of(std::string(65, '[') + std::string(65, ']')).find("nested") != std::string::npos);

  const std::string_view whole = R"({"a": {"b": [1, {"c": "d"}], "e": {}}, "f": [[]]})";
  for (std::size_t size = 1; size < whole.size(); ++size) {
    INFO(whole.substr(0, size));
    CHECK(error_of(whole.substr(0, size)).find("cut off") != std::string::npos);
  }
}

TEST_CASE("JSON strings are escaped as Python escapes them") {
  std::string json;
  append_json_string(json, "a\"\\\n\x01\x7F\xC3\xA9\xFF");
  CHECK(json == "\"a\\\"\\\\\\n\\u0001\x7F\xC3\xA9\xEF\xBF\xBD\"");
  json.clear();
  append_json_string(json, "\x7F\xC3\xA9\xF0\x9F\x98\x80", true);
  CHECK(json == "\"\\u007f\\u00e9\\ud83d\\ude00\"");
}

}  // namespace json_test
