#include "command.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <map>
#include <optional>
#include <sstream>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/core/version.hpp"
#include "outputs.hpp"
#include "terminal.hpp"

namespace levelscope::cli {
namespace {

constexpr std::size_t kHelpWidth = 70;  // Of the descriptions, beside the names.

struct RegisteredCommand {
  std::string name;
  std::string summary;
  void (*define)(Command&);
};

std::vector<RegisteredCommand>& list_registered_commands() {
  static std::vector<RegisteredCommand> commands;
  return commands;
}

/// The help lists these first, then the rest by name.
constexpr std::array kHelpOrder = {"report",   "measure", "play",      "replay", "difficulty", "pairs",
                                   "similar",  "compare", "summarize", "diff",   "check",      "control",
                                   "generate", "train",   "sweep",     "study"};

/// What the chosen command does. It runs after parsing, so that its errors are never taken for usage errors.
std::function<int()>& chosen_action() {
  static std::function<int()> action;
  return action;
}

std::string spell_option_name(std::string_view parameter) {
  std::string name = format_text("--{}", parameter);
  std::ranges::replace(name, '_', '-');
  return name;
}

/// CLI11 reads "[a,b]" as a list of two, but here it may be a directory's name. A null byte, which no
/// argument can hold, hides the closing bracket until the value is stored.
std::string shielded(const std::string& argument) {
  return argument.starts_with('[') ? argument + '\0' : argument;
}
std::string unshielded(const std::string& value) { return value.substr(0, value.find('\0')); }

template <typename Value>
void parse_value(const std::string& names, const std::string& text, Value& value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() ||
        !std::isfinite(static_cast<double>(value))) {
      fail("{}: expected {}, not '{}'", names,
           std::is_unsigned_v<Value>   ? "a whole number from 0 up"
           : std::is_integral_v<Value> ? "a whole number"
                                       : "a number such as 0.5",
           text);
    }
  } else {
    value = text;
  }
}

template <typename Value>
void parse_value(const std::string& names, const std::string& text, std::optional<Value>& value) {
  parse_value(names, text, value.emplace());
}

template <typename Value>
std::string get_default_text(const Value& value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return format_number(value);
  } else if constexpr (std::is_convertible_v<Value, std::string>) {
    return value;
  } else {
    return "";
  }
}

template <typename Value>
const char* get_default_value_name() {
  if constexpr (
      requires(Value value) { value.has_value(); } || requires(Value value) { value.front().empty(); }) {
    return get_default_value_name<typename Value::value_type>();
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return std::is_integral_v<Value> ? "N" : "X";
  } else {
    return std::is_same_v<Value, std::string> ? "TEXT" : "PATH";
  }
}

/// Writes "--name VALUE" and puts choices and defaults after the description, where there is room.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    if (option->get_positional()) return option->get_expected_max() > 1 ? "..." : "";
    if (option->get_type_size() == 0 || option->get_expected_max() == 0) return "";
    return " " + option->get_type_name() + (option->get_allow_extra_args() ? "..." : "");
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    std::string text = option->get_description();
    if (!option->get_default_str().empty()) text += " (default: " + option->get_default_str() + ")";
    if (option->get_required() && !option->get_positional()) text += " (required)";
    return wrapped(text, kHelpWidth, "");
  }
};

/// The command that the arguments have reached, such as "levelscope study embed", and its subcommands.
std::pair<std::string, const CLI::App*> find_command_reached(const CLI::App& program) {
  std::string words = program.get_name();
  const CLI::App* app = &program;
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    words += " " + app->get_name();
  }
  return {words, app};
}

[[noreturn]] void fail_usage(const CLI::App& program, const CLI::ParseError& error) {
  const auto [words, app] = find_command_reached(program);
  std::vector<std::string> subcommands;
  for (const CLI::App* subcommand : app->get_subcommands({})) subcommands.push_back(subcommand->get_name());
  const std::vector<std::string> unused = app->remaining();
  if (!unused.empty() && unused.front().starts_with('-')) {
    std::vector<std::string> options;
    for (const CLI::Option* option : app->get_options()) {
      for (const std::string& name : option->get_lnames()) options.push_back("--" + name);
    }
    fail_unknown("option", unused.front(), options);
  }
  if (!subcommands.empty() && !unused.empty()) fail_unknown("command", unused.front(), subcommands);
  if (!subcommands.empty()) fail("give one of the commands {}; see `{} --help`", join(subcommands), words);
  for (const CLI::Option* option : app->get_options()) {
    if (option->count() > 1 && option->get_multi_option_policy() == CLI::MultiOptionPolicy::Throw) {
      fail("{} is given {} times; give it once", option->get_name(), option->count());
    }
  }
  fail("{}; see `{} --help`", error.what(), words);
}

/// In `report new/ --reference old/*`, the shell makes many paths of the last word, and all but the first
/// would silently join the command's own.
void refuse_stray_paths(const CLI::App& command) {
  std::map<const CLI::Option*, std::size_t> values_seen;
  const CLI::Option* previous = nullptr;
  for (const CLI::Option* option : command.parse_order()) {
    const std::size_t value = values_seen[option]++;
    if (option->get_positional() && value > 0 && previous->nonpositional() &&
        previous->get_type_name() == "PATH" &&
        previous->get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll) {
      fail(
          "it is unclear whether '{0}' belongs to {1}; if so, name its directory or repeat {1}, and if not, "
          "put "
          "it before {1}",
          unshielded(option->results().at(value)), previous->get_name());
    }
    previous = option;
  }
}

}  // namespace

Option& Option::required() {
  option_->required()->default_str("");
  return *this;
}

Option& Option::value_name(const std::string& name) {
  option_->type_name(name);
  return *this;
}

Option& Option::choices(const std::vector<std::string>& names) {
  option_->type_name(join(names, "|"))
      ->transform([names, option = option_->get_name()](const std::string& text) {
        const auto found = std::ranges::find(names, to_lower_case(text), to_lower_case);
        if (found == names.end()) fail_unknown(option, text, names);
        return *found;
      });
  return *this;
}

Option& Option::range(double min, double max) {
  option_->each([min, max, option = option_->get_name(false, true)](const std::string& text) {
    double value = 0;
    parse_value(option, text, value);
    if (value < min || value > max)
      fail("{}: expected a value from {} to {}, not {}", option, format_number(min), format_number(max),
           text);
  });
  return *this;
}

Option& Option::comma_separated() {
  option_->delimiter(',');
  return *this;
}

Option& Option::many() {
  option_->allow_extra_args();
  return *this;
}

template <typename Value>
Option Command::option(const std::string& names, Value& target, const std::string& help) {
  constexpr bool kIsList = requires { target.front().empty(); };
  const auto store = [&target, names](const CLI::results_t& texts) {
    if constexpr (kIsList) {
      target.resize(texts.size());
      std::ranges::transform(texts, target.begin(), unshielded);
    } else {
      parse_value(names, unshielded(texts.front()), target);
    }
    return true;
  };
  CLI::Option* option = app_->add_option(names, CLI::callback_t(store), help);
  option->type_name(get_default_value_name<Value>())->default_str(get_default_text(target))->group(heading_);
  if (kIsList) {
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (option->get_positional()) option->expected(1, -1)->allow_extra_args();
  }
  return Option(option);
}

#define LEVELSCOPE_OPTION_TYPE(Value)                                                            \
  template Option Command::option<Value>(const std::string&, std::add_lvalue_reference_t<Value>, \
                                         const std::string&);
#define LEVELSCOPE_SCALAR_OPTION_TYPE(Value) \
  LEVELSCOPE_OPTION_TYPE(Value) LEVELSCOPE_OPTION_TYPE(std::optional<Value>)
LEVELSCOPE_SCALAR_OPTION_TYPE(int)
LEVELSCOPE_SCALAR_OPTION_TYPE(std::int64_t)
LEVELSCOPE_SCALAR_OPTION_TYPE(std::uint64_t)
LEVELSCOPE_SCALAR_OPTION_TYPE(double)
LEVELSCOPE_SCALAR_OPTION_TYPE(std::string)
LEVELSCOPE_SCALAR_OPTION_TYPE(std::filesystem::path)
LEVELSCOPE_OPTION_TYPE(std::vector<std::string>)
LEVELSCOPE_OPTION_TYPE(std::vector<std::filesystem::path>)

void Command::flag(const std::string& names, bool& target, const std::string& help) {
  add_action_flag(names, help, [&target] { target = true; });
}

void Command::add_action_flag(const std::string& names, const std::string& help,
                              std::function<void()> action) {
  app_->add_flag_callback(names, std::move(action), help)->group(heading_);
}

void Command::add_parameters(const Parameters& parameters) {
  for (const Parameter& parameter : parameters) {
    const std::string name = spell_option_name(parameter.name);
    const std::string help = spell_as_options(parameter.meaning);
    if (bool* const* target = std::get_if<bool*>(&parameter.field)) {
      flag(name, **target, help);
      continue;
    }
    const auto store = [parameter](const CLI::results_t& texts) {
      for (const std::string& text : texts) set_parameter(parameter, unshielded(text));
      return true;
    };
    CLI::Option* option = app_->add_option(name, CLI::callback_t(store), help)->group(heading_);
    std::visit(
        [&]<typename Field>(const Field& field) {
          if constexpr (std::is_same_v<Field, ParsedField>) {
            option->type_name(field.is_integer ? "N" : join(field.choices, "|"))
                ->default_str(field.default_text);
          } else {
            option->type_name(get_default_value_name<std::remove_pointer_t<Field>>())
                ->default_str(get_default_text(*field));
          }
        },
        parameter.field);
    if (!parameter.value_name.empty()) option->type_name(parameter.value_name);
    if (parameter.value_name == "LIST") option->delimiter(',');
    if (std::holds_alternative<std::vector<std::string>*>(parameter.field))
      option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
}

std::string spell_as_options(std::string_view message) {
  return spell_parameters(message, spell_option_name);
}

void Command::examples(const std::vector<std::string>& lines) {
  app_->footer("Examples:\n  " + join(lines, "\n  "));
}

Command Command::subcommand(const std::string& name, const std::string& summary) {
  app_->require_subcommand(1);
  return Command(app_->add_subcommand(name, summary)->group("Commands")->require_subcommand(0)->footer(""));
}

void Command::on_run(std::function<int()> run) {
  app_->callback([run = std::move(run)] { chosen_action() = run; });
}

Registration::Registration(const char* name, const char* summary, void (*define)(Command&)) {
  list_registered_commands().push_back({name, summary, define});
}

int run_command_line(int argc, char** argv) {
  CLI::App app("levelscope tells you what your level generator really makes.", "levelscope");
  app.formatter(std::make_shared<HelpFormatter>());
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_version_flag("--version", format_text("levelscope {}", version()), "Print the version and exit");
  Command program(&app);
  program.examples({"levelscope report levels/ -o report.html", "levelscope measure levels/ -o metrics.csv",
                    "levelscope compare generated/ --reference training/", "levelscope measure --help"});

  std::ranges::sort(list_registered_commands(), {}, [](const RegisteredCommand& command) {
    return std::pair(std::ranges::find(kHelpOrder, command.name), command.name);
  });
  for (const auto& [name, summary, define] : list_registered_commands()) {
    Command command = program.subcommand(name, summary);
    // Defining every command would take a third of the start-up time.
    if (std::ranges::contains(std::span(argv, argc), std::string_view(name))) define(command);
  }

  std::vector<std::string> last_first;
  for (int index = argc - 1; index > 0; --index) last_first.push_back(shielded(argv[index]));
  if (!last_first.empty() && last_first.back() == "help") {
    last_first.pop_back();
    last_first.insert(last_first.begin(), "--help");
  }
  try {
    app.parse(std::move(last_first));
  } catch (const CLI::Success& help_or_version) {
    std::ostringstream text;
    app.exit(help_or_version, text);
    print(text.str());
    return 0;
  } catch (const CLI::ParseError& error) {
    fail_usage(app, error);
  }
  refuse_stray_paths(*find_command_reached(app).second);
  return chosen_action()();
}

}  // namespace levelscope::cli
