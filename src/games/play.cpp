#include "levelscope/games/play.hpp"

#include <algorithm>
#include <cmath>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/play/replay.hpp"

namespace levelscope {
namespace {

void add_replay_defaults(const Game& game, const GameModel& model, PlayOptions& options) {
  const std::vector<ModelParameter>& parameters = model.get_info().parameters;
  for (const auto& [name, value] : options.parameters) {
    const auto found = std::ranges::find(parameters, name, &ModelParameter::name);
    if (found == parameters.end() || !found->replay_default)
      fail("`{}=` is not used in replaying {}; leave it out", name, game.name);
  }
  for (const ModelParameter& parameter : parameters) {
    if (parameter.replay_default) options.parameters.try_emplace(parameter.name, *parameter.replay_default);
  }
}

/// The level with its padded cells filled with a tile of each role that can decide a verdict.
std::vector<Level> list_padding_variants(const Level& level, const Game& game) {
  std::vector<Level> variants;
  for (const Roles role :
       {role::kSolid, role::kEmpty, role::kHazard, role::kGoal, role::kKey, role::kLadder}) {
    const auto kind = std::ranges::find_if(game.kinds, [&](const TileKind& candidate) {
      return (candidate.roles & role) != 0 && (candidate.roles & role::kStart) == 0 &&
             !candidate.symbols.empty();
    });
    if (kind == game.kinds.end()) continue;
    Level& variant = variants.emplace_back(level);
    const std::size_t symbol =
        std::ranges::find(variant.symbols, kind->symbols.front()) - variant.symbols.begin();
    if (symbol == variant.symbols.size()) variant.symbols.push_back(kind->symbols.front());
    for (const std::uint32_t cell : level.padded_cells)
      variant.cells[cell] = static_cast<std::uint16_t>(symbol);
  }
  return variants;
}

/// The details stay, since the model's columns read them.
void withdraw_verdict(SolveResult& result, const char* obstacle, std::string reason) {
  result.verdict = Verdict::undecided;
  result.obstacle = obstacle;
  result.reason = std::move(reason);
  result.playability = kMissing;
  result.is_optimal = false;
}

void append_step_row(std::vector<Column>& columns, std::vector<StepField> fields) {
  for (std::size_t index = 0; index < fields.size(); ++index) {
    std::visit(
        [&]<typename Value>(Value& value) {
          if (index == columns.size())
            columns.emplace_back(std::string(fields[index].column)).values.emplace<std::vector<Value>>();
          std::get<std::vector<Value>>(columns[index].values).push_back(std::move(value));
        },
        fields[index].value);
  }
}

}  // namespace

ResultColumns::ResultColumns(std::size_t row_count) {
  const auto add_texts = [&](const char* name) {
    columns_.emplace_back(name).values.emplace<Texts>(row_count);
  };
  const auto add_numbers = [&](const std::string& name) {
    if (!std::ranges::contains(columns_, name, &Column::name))
      columns_.emplace_back(name).values.emplace<Numbers>(row_count, kMissing);
  };
  add_texts("verdict");
  add_texts("reason");
  add_numbers("playability");
  add_texts("obstacle");
  for (const char* name : {"stop_column", "stop_row", "time_limit", "steps"}) add_numbers(name);
  for (const GameModel* model : list_game_models()) {
    for (const ResultColumn& column : model->get_info().columns) add_numbers(column.name);
  }
  add_numbers("nodes");
  add_numbers("is_optimal");
  add_texts("source");
  add_texts("buttons");
}

void ResultColumns::set_row(std::size_t row, const Level& level, const GameModel& model,
                            const SolveResult& result) {
  const auto get_values = [&](std::string_view name) -> auto& {
    return std::ranges::find(columns_, name, &Column::name)->values;
  };
  const auto set_text = [&](std::string_view name, std::string text) {
    std::get<Texts>(get_values(name))[row] = std::move(text);
  };
  const auto set_number = [&](std::string_view name, double value) {
    std::get<Numbers>(get_values(name))[row] = value;
  };
  set_text("verdict", std::string(to_string(result.verdict)));
  set_text("reason", result.reason);
  set_number("playability", result.playability);
  set_text("obstacle", result.obstacle);
  if (result.stop) {
    set_number("stop_column", std::floor(result.stop->x));
    set_number("stop_row", std::floor(result.stop->y));
  }
  set_number("time_limit", result.time_limit);
  set_number("steps", result.step_count);
  for (const ResultColumn& column : model.get_info().columns)
    set_number(column.name, column.compute(level, result));
  if (result.verdict == Verdict::won) set_number("is_optimal", result.is_optimal ? 1 : 0);
  set_number("nodes", result.expanded_node_count);
  set_text("source", model.get_info().source);
  set_text("buttons", model.format_actions(result.trajectory.actions));
}

void ResultColumns::move_into(Table& table) && {
  for (Column& column : columns_) table.add(std::move(column));
}

SolveResult play(const Level& level, const Game& game, const PlayOptions& options,
                 const SolveRequest& request) {
  assert_precondition(level.cells.size() == level.index(0, level.height),
                      "the level has width x height cells");
  const std::unique_ptr<Solver> solver = get_game_model(game, options).create_solver(game, options);
  SolveResult result = solver->solve_level(level, request);
  if (level.is_staggered && !options.external_model) {
    withdraw_verdict(result, kStaggeredObstacle,
                     "the map is hexagonal or staggered, and the solvers know only square grids");
    result.trajectory = {};
    result.stop.reset();
  }
  if (result.verdict == Verdict::undecided || level.padded_cells.empty()) return result;
  for (const Level& variant : list_padding_variants(level, game)) {
    if (solver->solve_level(variant, request).verdict == result.verdict) continue;
    withdraw_verdict(
        result, kPaddingObstacle,
        format_text("{} as padded, but that depends on {} that the input lacks, the first in row {}",
                    to_string(result.verdict), format_count(level.padded_cells.size(), "cell"),
                    level.padded_cells.front() / level.width));
    break;
  }
  return result;
}

Table play(const Corpus& corpus, const PlayOptions& options, const Context& context,
           const std::vector<GamePtr>& games) {
  for (const LevelSet& set : corpus.sets) get_game_model(*set.game, options);
  validate_play_options(options, games.empty() ? list_games(corpus) : games);
  const std::vector<LevelRef> levels = corpus.levels();
  ResultColumns columns(levels.size());
  const auto solve_row = [&](std::size_t row) {
    const LevelRef& level = levels[row];
    columns.set_row(row, *level.level, get_game_model(level.game(), options),
                    play(*level.level, level.game(), options, {context.seed, level.set->name}));
  };
  parallel_for(context, levels.size(), solve_row, "Playing");
  Table table = make_level_table(corpus);
  std::move(columns).move_into(table);
  return table;
}

Table replay(const Level& level, const Game& game, std::string_view buttons, std::string_view source,
             PlayOptions options, const Context& context) {
  const GameModel& model = get_game_model(game, options);
  add_replay_defaults(game, model, options);
  const std::vector<Action> actions = model.parse_actions(buttons, source);
  const std::unique_ptr<State> state =
      select_start(model.create_initial_states(level, game, options), actions);
  if (!state) fail("the level {} has no state to replay from; `play` gives the reason", level.name);

  const auto format_action = [&](std::size_t index) { return model.format_actions({&actions[index], 1}); };
  std::vector<Column> columns;
  const std::size_t applied_count =
      apply_actions(*state, actions, [&](const State& current, std::size_t step) {
        std::vector<StepField> fields = current.describe_step(step == 0 ? "" : format_action(step - 1));
        fields.insert(fields.begin(), {"step", static_cast<double>(step)});
        append_step_row(columns, std::move(fields));
      });
  if (applied_count < actions.size()) {
    if (state->get_status() == GameStatus::running) {
      fail("{}: step {} is {:?}, which is illegal at column {}, row {} of {}", source, applied_count + 1,
           format_action(applied_count), std::floor(state->get_position().x),
           std::floor(state->get_position().y), level.name);
    }
    context.log_message(
        format_text("the run ended after {} of the {}", applied_count, format_count(actions.size(), "step")));
  }
  Table table;
  for (Column& column : columns) table.add(std::move(column));
  return table;
}

}  // namespace levelscope
