#include "input.hpp"

#include "levelscope/core/error.hpp"
#include "outputs.hpp"

namespace levelscope::cli {

void add_read_options(Command& command, ReadOptions& options) {
  command.under("Reading levels").add_parameters(list_parameters(options));
}

void add_play_options(Command& command, PlayOptions& options) {
  Parameters parameters = list_parameters(options);
  auto& field = std::get<ParsedField>(std::ranges::find(parameters, "verdicts", &Parameter::name)->field);
  field.assign_text = [assign_text = field.assign_text](const std::string& path) {
    Outputs::protect_shared_input(path);
    assign_text(path);
  };
  command.under("Playing").add_parameters(parameters);
}

void add_pair_options(Command& parent, PairOptions& options) {
  Command command = parent.under("Ranking pairs");
  command.add_parameters(list_parameters(options));
  command.add_action_flag("--no-fitness", "Rank on MC and AMC alone", [&options] {
    if (options.fitness) fail("--fitness and --no-fitness contradict each other; give one");
    options.fitness = "";
  });
}

}  // namespace levelscope::cli
