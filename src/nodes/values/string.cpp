#include "nodes/values/family.hpp"
#include "nodes/values/scalar.hpp"

#include <charconv>
#include <locale>

namespace ghost::nodes::values {
namespace {

enum class Case : std::uint8_t { upper, lower };
constexpr auto cases = std::to_array<std::string_view>({"upper", "lower"});

enum class Test : std::uint8_t { equals, contains, starts_with, ends_with };
constexpr auto tests = std::to_array<std::string_view>({"equals", "contains", "starts_with", "ends_with"});

constexpr int most_digits = 30;

bool continues(char byte) { return (byte & 0xc0) == 0x80; }

/// Removes the first `count` UTF-8 characters, or all there are, and returns them.
Text take(Text& text, Integer count = 1) {
    std::size_t end = 0;
    for (; count > 0 && end < text.size(); --count) {
        for (++end; end < text.size() && continues(text[end]);) {
            ++end;
        }
    }
    return std::exchange(text, text.substr(end)).substr(0, end);
}

Integer length(Text text) {
    return text.empty() ? 0 : 1 + std::ranges::count_if(text.substr(1), std::not_fn(continues));
}

/// Unlike Text::find, it takes linear time whatever the two hold.
std::size_t find(Text text, Text part) {
    const void* found = memmem(text.data(), text.size(), part.data(), part.size());
    return found == nullptr ? Text::npos : static_cast<const char*>(found) - text.data();
}

/// Calls `piece(text, is_first)` for what lies between the separators. An empty separator is never found.
void for_pieces(Text text, Text separator, auto piece) {
    for (bool first = true;; first = false) {
        const std::size_t end = separator.empty() ? Text::npos : find(text, separator);
        piece(text.substr(0, end), first);
        if (end == Text::npos) {
            return;
        }
        text.remove_prefix(end + separator.size());
    }
}

Text trim(Text text) {
    constexpr Text blanks = " \t\r\n\v\f";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

void change_case(Text text, Case wanted, Spread& out) {
    // This locale has Unicode's own mapping, whatever the user's language is.
    static const std::locale unicode("C.UTF-8");
    static const auto& letters = std::use_facet<std::ctype<wchar_t>>(unicode);
    static const auto& utf8 = std::use_facet<std::codecvt<wchar_t, char, std::mbstate_t>>(unicode);
    out.append("");
    while (!text.empty()) {
        Text character = take(text);
        std::mbstate_t state{};
        wchar_t code = 0;
        const char* read = nullptr;
        wchar_t* decoded = nullptr;
        std::array<char, 8> bytes{};
        const char* begin = &character.front();
        const char* end = begin + character.size();
        utf8.in(state, begin, end, read, &code, &code + 1, decoded);
        if (read == end && decoded != &code) { // What is not UTF-8 stays as it is.
            code = wanted == Case::upper ? letters.toupper(code) : letters.tolower(code);
            const wchar_t* encoded = nullptr;
            char* written = nullptr;
            utf8.out(state, &code, &code + 1, encoded, bytes.data(), bytes.data() + bytes.size(), written);
            character = Text(bytes.data(), written);
        }
        out.extend(character);
    }
}

int checked_digits(Integer digits) {
    if (digits > most_digits) {
        fail("{} digits are over the limit of {}", digits, most_digits);
    }
    return static_cast<int>(std::max<Integer>(digits, 0));
}

/// Adds a number to the last string, with zeros in front up to `digits` before the point.
void write_number(double x, int decimals, int digits, Spread& out) {
    std::array<char, 320 + most_digits> buffer; // The largest double has 309 digits.
    const Text text(buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), std::abs(x),
                                                 std::chars_format::fixed, decimals)
                                       .ptr);
    if (x < 0 && text.find_first_not_of("0.") != Text::npos) {
        out.extend("-");
    }
    for (auto whole = std::ssize(text.substr(0, text.find('.'))); whole < digits && std::isfinite(x); ++whole) {
        out.extend("0");
    }
    out.extend(text);
}

void write_time(double seconds, Spread& out) {
    const Integer whole = to_integer(std::abs(seconds) + time_slack);
    const Integer minutes = whole / 60;
    const Integer hours = minutes / 60;
    out.append(seconds < 0 && whole != 0 ? "-" : "");
    if (hours != 0) {
        write_number(static_cast<double>(hours), 0, 1, out);
        out.extend(":");
    }
    write_number(static_cast<double>(minutes % 60), 0, hours != 0 ? 2 : 1, out);
    out.extend(":");
    write_number(static_cast<double>(whole % 60), 0, 2, out);
}

std::tuple<double, bool> parse(Text text, double fallback) {
    text = trim(text);
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    double x = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), x);
    const bool valid = error == std::errc{} && end == text.data() + text.size() && std::isfinite(x);
    return {valid ? x : fallback, valid};
}

bool compare(Text a, Text b, Test test) {
    switch (test) {
    case Test::equals:
        return a == b;
    case Test::contains:
        return b.empty() || find(a, b) != Text::npos;
    case Test::starts_with:
        return a.starts_with(b);
    case Test::ends_with:
        return a.ends_with(b);
    }
    return false;
}

void add_building(Registry& registry) {
    registry.add(each("string.value", "Holds a string, or a spread of them, for several nodes to share.",
                      {string("text")}, {string("out")}, [](Text text) { return text; }));
    registry.add(each("string.concat", "a followed by b, element by element.", {string("a"), string("b")},
                      {string("out")}, [](Text a, Text b, Out<Text> out) {
                          out.push(a);
                          out.spread().extend(b);
                      }));
    registry.add(node("string.join", "Joins a spread of strings, or a list of wires, into one.",
                      {string("parts"), string("separator", " ")}, {string("out")},
                      [](In<Text> parts, Text separator, Out<Text> out) {
                          out.push(parts[0]);
                          for (std::size_t at = 1; at < parts.size(); ++at) {
                              out.spread().extend(separator);
                              out.spread().extend(parts[at]);
                          }
                      }));
    registry.add(node("string.split", "Cuts strings into one spread of pieces.",
                      {string("text"), string("separator", " ").doc("If empty, each character is a piece.")},
                      {string("out")}, [](In<Text> texts, Text separator, Out<Text> out) {
                          for (std::size_t at = 0; at < texts.size(); ++at) {
                              Text text = texts[at];
                              if (!separator.empty()) {
                                  for_pieces(text, separator, [&](Text piece, bool) { out.push(piece); });
                              }
                              while (separator.empty() && !text.empty()) {
                                  out.push(take(text));
                              }
                          }
                      }));
    registry.add(each("string.replace", "Replaces every occurrence of find. An empty find changes nothing.",
                      {string("text"), string("find"), string("with")}, {string("out")},
                      [](Text text, Text old, Text with, Out<Text> out) {
                          out.push("");
                          for_pieces(text, old, [&](Text piece, bool first) {
                              out.spread().extend(first ? "" : with);
                              out.spread().extend(piece);
                          });
                      }));
    registry.add(each("string.case", "Changes each letter, of any alphabet, to upper or lower case.",
                      {string("text"), choice("case", cases)}, {string("out")},
                      [](Text text, Case wanted, Out<Text> out) { change_case(text, wanted, out.spread()); }));
    registry.add(each(
        "string.slice", "Up to count characters, from start on. A rising count types the text out.",
        {string("text"), integer("start").doc("From 0. A negative one counts back from the end."), integer("count", 1)},
        {string("out")}, [](Text text, Integer start, Integer count) {
            take(text, start < 0 ? start + length(text) : start);
            return take(text, count);
        }));
    registry.add(each("string.trim", "Removes spaces, tabs and line breaks from both ends.", {string("text")},
                      {string("out")}, [](Text text) { return trim(text); }));
}

void add_reading(Registry& registry) {
    registry.add(each("string.length", "How many characters (Unicode code points) a string has.", {string("text")},
                      {integer("out")}, [](Text text) { return length(text); }));
    registry.add(each("string.compare", "Whether a equals, contains, starts with or ends with b. Case counts.",
                      {string("a"), string("b"), choice("test", tests)}, {boolean("out")},
                      [](Text a, Text b, Test test) { return compare(a, b, test); }));
    registry.add(each("string.format", "Writes a number, always with a point before its decimals.",
                      {number("x"), integer("decimals", 2).limit(0, most_digits),
                       integer("digits", 1).limit(0, most_digits).doc("Zeros fill up to this many before the point.")},
                      {string("out")}, [](double x, Integer decimals, Integer digits, Out<Text> out) {
                          out.push("");
                          write_number(x, checked_digits(decimals), checked_digits(digits), out.spread());
                      }));
    registry.add(each("string.time", "Writes whole seconds as 3:07 or 1:03:07, for clocks and countdowns.",
                      {number("seconds")}, {string("out")},
                      [](double seconds, Out<Text> out) { write_time(seconds, out.spread()); }));
    registry.add(each("string.parse", "Reads a number such as -1.5 or 2e3, with a point and not a comma.",
                      {string("text"), number("fallback").doc("The result if the text is anything else.")},
                      {number("out"), boolean("valid")},
                      [](Text text, double fallback) { return parse(text, fallback); }));
}

} // namespace

void add_string(Registry& registry) {
    add_building(registry);
    add_reading(registry);
}

} // namespace ghost::nodes::values
