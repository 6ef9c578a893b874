#include "levelscope/core/parameter.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope {
namespace {

std::string quote_name(const Parameter& parameter) { return format_text("`{}=`", parameter.name); }

template <typename Number>
Number parse_numeric_value(const Parameter& parameter, std::string_view text) {
  const std::optional<double> number = parse_number(text);
  if (!number || !std::isfinite(*number) || (std::is_integral_v<Number> && *number != std::trunc(*number))) {
    fail("{} must be a {}number, got '{}'", quote_name(parameter), std::is_integral_v<Number> ? "whole " : "",
         text);
  }
  require_within(quote_name(parameter), *number, parameter.min, parameter.max);
  if constexpr (std::is_integral_v<Number>) {
    const double limit = std::min<double>(std::numeric_limits<Number>::max(), 1e18);
    require_within(quote_name(parameter), *number, -limit, limit);
  }
  return static_cast<Number>(*number);
}

struct FieldAssigner {
  const Parameter& parameter;
  std::string_view text;

  void operator()(bool* field) const { *field = text != "0" && to_lower_case(text) != "false"; }
  void operator()(std::string* field) const { *field = text; }
  void operator()(std::vector<std::string>* field) const { field->emplace_back(text); }
  template <typename Number>
  void operator()(Number* field) const {
    *field = parse_numeric_value<Number>(parameter, text);
  }
  template <typename Value>
  void operator()(std::optional<Value>* field) const {
    (*this)(&field->emplace());
  }
  void operator()(const ParsedField& field) const {
    if (field.is_integer) return field.assign_text(std::to_string(parse_numeric_value<int>(parameter, text)));
    if (field.choices.empty()) return field.assign_text(std::string(text));
    const std::string choice = to_lower_case(text);
    if (!std::ranges::contains(field.choices, choice))
      fail_unknown(quote_name(parameter), text, field.choices);
    field.assign_text(choice);
  }
};

struct NumericValueGetter {
  template <typename Field>
  std::optional<double> operator()(const Field& field) const {
    if constexpr (requires { requires std::is_arithmetic_v<std::remove_pointer_t<Field>>; }) {
      return *field;
    } else if constexpr (requires { std::optional<double>(*field); }) {
      return std::optional<double>(*field);
    } else {
      return std::nullopt;
    }
  }
};

}  // namespace

void set_parameter(const Parameter& parameter, std::string_view text) {
  std::visit(FieldAssigner{parameter, text}, parameter.field);
}

void set_parameter(const Parameters& parameters, std::string_view owner, std::string_view name,
                   std::string_view text) {
  std::string normalized = to_lower_case(name);
  std::ranges::replace(normalized, '-', '_');
  const auto found = std::ranges::find(parameters, normalized, &Parameter::name);
  if (found == parameters.end()) {
    fail_unknown(format_text("{} parameter", owner), name,
                 parameters | std::views::transform(&Parameter::name) | std::ranges::to<std::vector>());
  }
  set_parameter(*found, text);
}

void validate_parameters(const Parameters& parameters) {
  for (const Parameter& parameter : parameters) {
    if (const std::optional<double> value = std::visit(NumericValueGetter(), parameter.field))
      require_within(quote_name(parameter), *value, parameter.min, parameter.max);
  }
}

void require_within(std::string_view subject, double value, double min, double max) {
  if (value >= min && value <= max) return;
  if (std::isinf(max))
    fail("{} must be at least {}, got {}", subject, format_number(min), format_number(value));
  fail("{} must be from {} to {}, got {}", subject, format_number(min), format_number(max),
       format_number(value));
}

std::string spell_parameters(std::string_view message,
                             const std::function<std::string(std::string_view)>& spell_name) {
  std::string spelled;
  for (std::size_t end = message.find("=`"); end != std::string_view::npos; end = message.find("=`")) {
    const std::size_t begin = message.substr(0, end).find_last_not_of("abcdefghijklmnopqrstuvwxyz_");
    if (begin != std::string_view::npos && message[begin] == '`' && begin + 1 < end) {
      spelled.append(message, 0, begin).append(spell_name(message.substr(begin + 1, end - begin - 1)));
    } else {
      spelled.append(message, 0, end + 2);
    }
    message.remove_prefix(end + 2);
  }
  return spelled.append(message);
}

std::string spell_parameters_as_keywords(std::string_view message) {
  return spell_parameters(message, [](std::string_view name) { return format_text("`{}`", name); });
}

}  // namespace levelscope
