#include <unistd.h>

#include <algorithm>
#include <span>

#include "common.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/game/games_table.hpp"
#include "levelscope/metrics/registry.hpp"
#include "levelscope/similarity/registry.hpp"
#include "terminal.hpp"

namespace levelscope::cli {
namespace {

/// An entry for each row: its first cell as a heading, and below it the others, which are too long for
/// columns.
std::string catalogue(const Table& table) {
  constexpr std::string_view kIndent = "    ";
  const std::size_t width = std::clamp<std::size_t>(get_terminal_width(), 40, 100) - kIndent.size();
  std::string text;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::vector<std::string> lines = {table.columns().front().text(row)};
    std::vector<std::string> details;
    for (const Column& column : std::span(table.columns()).subspan(1)) {
      std::string label = column.name;
      std::ranges::replace(label, '_', ' ');
      if (label == "meaning" || label == "description") {
        lines.push_back(wrapped(column.text(row), width, kIndent));
      } else if (!column.text(row).empty()) {
        details.push_back(format_text("{}: {}", label, column.text(row)));
      }
    }
    if (!details.empty()) lines.push_back(wrapped(join(details, " | "), width, kIndent));
    text += join(lines, "\n") + "\n";
  }
  return text;
}

struct ListCommand {
  std::string topic;
  std::string game_name;
  std::filesystem::path output;

  [[nodiscard]] Table table_of(std::string_view name) const {
    const GamePtr game = game_name.empty() ? nullptr : load_game(game_name);
    if (name == "games") return game ? make_games_table({game}) : make_games_table();
    if (name == "similarities") return make_similarities_table();
    if (name == "formats") return make_formats_table();
    if (name == "metrics" && !game) return make_metrics_table(list_all_metrics());
    if (!game) fail("tiles belong to a game; name one, as in `levelscope list tiles --game mario`");
    if (name == "tiles") return make_tiles_table(*game);
    return make_metrics_table(list_supported_metrics(game));
  }

  [[nodiscard]] int run() const {
    if (topic.empty()) {
      if (!output.empty())
        fail("-o holds one table; name a topic, as in `levelscope list metrics -o {}`", output.string());
      for (const char* name : {"games", "formats", "similarities", "metrics"}) {
        print(format_text("== {} ==\n{}\n", name, catalogue(table_of(name))));
      }
    } else if (output.empty() && isatty(STDOUT_FILENO) != 0 && topic != "tiles") {
      print(catalogue(table_of(topic)));
    } else {
      TableOutput table = Outputs(game_name).main_table(output);
      write_whole(table, table_of(topic));
    }
    return 0;
  }
};

void define_list(Command& command) {
  const auto self = std::make_shared<ListCommand>();
  command
      .option("TOPIC", self->topic,
              "games, formats, similarities, metrics, or the tiles of a game; by default all")
      .choices({"games", "formats", "similarities", "metrics", "tiles"});
  command.option("--game", self->game_name, "Only what applies to this built-in game or game file")
      .value_name("GAME");
  add_table_output(command, self->output);
  command.examples({"levelscope list metrics", "levelscope list metrics --game zelda",
                    "levelscope list tiles --game mario"});
  command.on_run([self] { return self->run(); });
}

const Registration kList("list", "Explain the games, formats and metrics on offer", define_list);

}  // namespace
}  // namespace levelscope::cli
