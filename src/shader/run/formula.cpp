#include "shader/run/formula.hpp"

#include "shader/run/uniforms.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

namespace ghost::shader {
namespace {

/// Bounds both the parser's nesting and the stack.
constexpr std::size_t most_steps = 256;

struct Function {
    std::string_view name;
    std::uint32_t arguments; ///< One that takes two takes any more in turn.
    double (*apply)(double, double);
};

constexpr std::array<Function, 22> functions{{
    {"+", 2, [](double a, double b) { return a + b; }},
    {"-", 2, [](double a, double b) { return a - b; }},
    {"*", 2, [](double a, double b) { return a * b; }},
    {"/", 2, [](double a, double b) { return a / b; }},
    {"mod", 2, [](double a, double b) { return std::fmod(a, b); }},
    {"pow", 2, [](double a, double b) { return std::pow(a, b); }},
    {"min", 2, [](double a, double b) { return std::min(a, b); }},
    {"max", 2, [](double a, double b) { return std::max(a, b); }},
    {"negate", 1, [](double a, double) { return -a; }},
    {"floor", 1, [](double a, double) { return std::floor(a); }},
    {"ceil", 1, [](double a, double) { return std::ceil(a); }},
    {"round", 1, [](double a, double) { return std::round(a); }},
    {"trunc", 1, [](double a, double) { return std::trunc(a); }},
    {"abs", 1, [](double a, double) { return std::abs(a); }},
    {"sqrt", 1, [](double a, double) { return std::sqrt(a); }},
    {"exp", 1, [](double a, double) { return std::exp(a); }},
    {"ln", 1, [](double a, double) { return std::log(a); }},
    {"log", 1, [](double a, double) { return std::log10(a); }},
    {"log2", 1, [](double a, double) { return std::log2(a); }},
    {"sin", 1, [](double a, double) { return std::sin(a); }},
    {"cos", 1, [](double a, double) { return std::cos(a); }},
    {"tan", 1, [](double a, double) { return std::tan(a); }},
}};

} // namespace

class Formula::Parser {
public:
    Parser(std::string_view text, const Effect& effect) : text_(text), rest_(text), effect_(effect) {}

    std::vector<Step> parse() && {
        sum();
        if (skip_spaces(); !rest_.empty()) {
            refuse("an operator");
        }
        return std::move(steps_);
    }

private:
    [[noreturn]] void refuse(std::string_view wanted) const {
        fail(R"(the size "{}" needs {} at "{}")", text_, wanted, rest_);
    }

    void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

    bool take(std::string_view token) {
        skip_spaces();
        const bool found = rest_.starts_with(token);
        rest_.remove_prefix(found ? token.size() : 0);
        return found;
    }

    void close() {
        if (!take(")")) {
            refuse("a closing bracket");
        }
    }

    const Function& find(std::string_view name) const {
        const auto* found = std::ranges::find(functions, name, &Function::name);
        if (found == functions.end()) {
            fail(R"(the size "{}" has the unknown function "{}")", text_, name);
        }
        return *found;
    }

    void apply(std::string_view name) {
        steps_.push_back({.kind = Step::Kind::apply, .count = find(name).arguments, .function = find(name).apply});
    }

    void sum() {
        product();
        for (bool plus = false; (plus = take("+")) || take("-");) {
            product();
            apply(plus ? "+" : "-");
        }
    }

    void product() {
        factor();
        while (const char* name = take("*") ? "*" : (take("/") ? "/" : (take("%") ? "mod" : nullptr))) {
            factor();
            apply(name);
        }
    }

    void factor() {
        if (++factors_ > most_steps) {
            fail("a size has more than {} terms", most_steps);
        }
        if (take("-")) {
            factor();
            return apply("negate");
        }
        take("+");
        term();
        if (take("**") || take("^")) {
            factor();
            apply("pow");
        }
    }

    void term() {
        if (take("(")) {
            sum();
            return close();
        }
        const bool variable = take("$");
        double number = 0;
        if (!variable && rest_.find_first_of(".0123456789") == 0) {
            rest_ = {std::from_chars(rest_.begin(), rest_.end(), number).ptr, rest_.end()};
            return steps_.push_back({Step::Kind::number, number});
        }
        const auto in_name = [](unsigned char each) { return std::isalnum(each) != 0 || each == '_'; };
        const std::string_view name(rest_.begin(), std::ranges::find_if_not(rest_, in_name));
        if (name.empty()) {
            refuse("a number or a name");
        }
        rest_.remove_prefix(name.size());
        take("(") ? call(name) : look_up(name);
    }

    void call(std::string_view name) {
        sum();
        if (find(name).arguments == 1) {
            apply(name);
        }
        while (find(name).arguments == 2 && take(",")) {
            sum();
            apply(name);
        }
        close();
    }

    void look_up(std::string_view name) {
        const auto input = std::ranges::find(effect_.inputs, name, &Input::name);
        if (name == "WIDTH" || name == "HEIGHT") {
            steps_.push_back({name == "WIDTH" ? Step::Kind::width : Step::Kind::height});
        } else if (input != effect_.inputs.end()) {
            steps_.push_back({Step::Kind::input, 0, static_cast<std::uint32_t>(input - effect_.inputs.begin())});
        } else if (name == "pi") {
            steps_.push_back({Step::Kind::number, std::numbers::pi});
        } else {
            fail(R"(the size "{}" names "{}", which is no input)", text_, name);
        }
    }

    std::string_view text_;
    std::string_view rest_;
    const Effect& effect_;
    std::vector<Step> steps_;
    std::size_t factors_ = 0;
};

Formula::Formula(std::string_view text, const Effect& effect) : steps_(Parser(text, effect).parse()) {}

double Formula::evaluate(const Effect& effect, const Job& job, Size picture) const {
    std::array<double, most_steps + 1> stack{};
    std::size_t height = 0;
    for (const Step& step : steps_) {
        double value = step.number;
        if (step.kind == Step::Kind::apply) {
            height -= step.count;
            value = step.function(stack[height], stack[height + 1]);
        } else if (step.kind == Step::Kind::input) {
            value = numbers_of(effect, job, step.count)[0];
        } else if (step.kind != Step::Kind::number) {
            value = step.kind == Step::Kind::width ? picture.width : picture.height;
        }
        stack[height++] = value;
    }
    return stack[0];
}

} // namespace ghost::shader
