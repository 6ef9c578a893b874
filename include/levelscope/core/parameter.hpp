#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// Parameter tables. A struct of options has one list_parameters function, whose entries feed the command
// line, its help, Python, sweeps and validation.
namespace levelscope {

/// A field that is assigned from text: an enumeration, or a value with its own syntax.
struct ParsedField {
  std::function<void(const std::string& text)> assign_text;
  std::vector<std::string> choices;  ///< If not empty, assign_text receives one of these.
  std::string default_text;
  bool is_integer = false;  ///< If true, assign_text receives an integer within the parameter's range.
};

struct Parameter {
  std::string name;  ///< As in Python. The command line has hyphens for underscores.
  std::string meaning;
  /// Points into the struct of options, whose current value is the default.
  std::variant<bool*, int*, double*, std::string*, std::optional<int>*, std::optional<std::int64_t>*,
               std::optional<std::string>*, std::vector<std::string>*, ParsedField>
      field;
  std::string value_name;  ///< In the help, such as "FILE". A "LIST" is split at commas.
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
};
using Parameters = std::vector<Parameter>;

/// `names` are those of the enumerators, in the order of their values.
template <typename Enum>
ParsedField make_choice_field(Enum& field, const std::vector<std::string>& names) {
  const auto assign_text = [&field, names](const std::string& text) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (names[index] == text) field = static_cast<Enum>(index);
    }
  };
  return {assign_text, names, names[static_cast<std::size_t>(field)]};
}

/// Parses and validates a value; a list gets one more item. Throws an Error that names the parameter.
void set_parameter(const Parameter& parameter, std::string_view text);
/// The same by name, in any letter case and with hyphens or underscores. `owner` names the table in errors.
void set_parameter(const Parameters& parameters, std::string_view owner, std::string_view name,
                   std::string_view text);

/// Throws an Error that names the first parameter whose value is out of its range.
void validate_parameters(const Parameters& parameters);

/// Throws an Error unless min <= value <= max, which also refuses NaN. `subject` starts the message.
void require_within(std::string_view subject, double value, double min, double max);

/// Replaces each `name=` in a message of the library by what `spell_name` makes of the name.
std::string spell_parameters(std::string_view message,
                             const std::function<std::string(std::string_view)>& spell_name);
/// The spelling of Python and C: `name`.
std::string spell_parameters_as_keywords(std::string_view message);

}  // namespace levelscope
