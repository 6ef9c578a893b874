#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "levelscope/core/parameter.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

// A narrow face of CLI11, whose header takes ten seconds to compile and so stays in command.cpp.
namespace levelscope::cli {

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}
  Option& required();
  /// What the help calls the value: "FILE".
  Option& value_name(const std::string& name);
  /// Accepts only these, in any letter case, and stores them as spelled here.
  Option& choices(const std::vector<std::string>& names);
  Option& range(double min, double max);
  /// For a list: splits each value at commas.
  Option& comma_separated();
  /// For a list: takes every value up to the next option. Otherwise the option is repeated for each.
  Option& many();

 private:
  CLI::Option* option_;
};

class Command {
 public:
  explicit Command(CLI::App* app, std::string heading = "Options")
      : app_(app), heading_(std::move(heading)) {}

  /// The same command, whose help lists the options added through it under this heading.
  [[nodiscard]] Command under(const std::string& heading) const { return Command(app_, heading); }

  /// `names` is "-o,--output", or "PATH" for a positional. The target's value is the default, and it must
  /// outlive the command. Value is int, int64_t, uint64_t, double, string or path, an optional of one, or a
  /// vector of strings or paths.
  template <typename Value>
  Option option(const std::string& names, Value& target, const std::string& help);
  void flag(const std::string& names, bool& target, const std::string& help);
  /// `action` runs after the options that were added before it are stored.
  void add_action_flag(const std::string& names, const std::string& help, std::function<void()> action);
  /// An option for each entry. The fields must outlive the command.
  void add_parameters(const Parameters& parameters);
  /// Shown at the end of the help; each is a whole command line.
  void examples(const std::vector<std::string>& lines);
  Command subcommand(const std::string& name, const std::string& summary);
  /// What the command does once its options are parsed. Returns the exit status.
  void on_run(std::function<int()> run);

 private:
  CLI::App* app_;
  std::string heading_;
};

/// A command's file defines one of these at namespace scope, which adds the command to the program.
struct Registration {
  Registration(const char* name, const char* summary, void (*define)(Command&));
};

/// A message of the library, with its parameters spelled as options.
std::string spell_as_options(std::string_view message);

/// Parses the arguments and runs the command that they name. Returns the exit status.
int run_command_line(int argc, char** argv);

}  // namespace levelscope::cli
