#include <algorithm>

#include "levels.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/io/read_levels.hpp"
#include "levelscope/io/table_io.hpp"
#include "levelscope/metrics/measure.hpp"
#include "levelscope/system/file.hpp"

namespace levelscope::python {
namespace {

using RowMaker = std::function<Table(const Corpus&, const std::vector<GamePtr>&, const Context&)>;

/// Makes the rows of a Corpus, or of a list of paths a batch at a time. They go to the file `output` if the
/// call has that option, and else into a data frame.
nb::object tabulate(nb::handle source, Call& call, const RowMaker& make_rows) {
  const Corpus* corpus = nb::isinstance<Corpus>(source) ? &nb::cast<const Corpus&>(source) : nullptr;
  const Paths paths = corpus ? Paths() : nb::cast<Paths>(source);
  ReadOptions read;
  call.read(read);
  std::optional<std::filesystem::path> output;
  call.read("output", output);

  Table table;
  call.run([&](const Context& context) {
    std::optional<AtomicFile> file;
    if (output) file.emplace(*output);
    TableEncoder encoder(get_table_format(output.value_or("")));
    const auto use = [&](const Corpus& batch, const std::vector<GamePtr>& games) {
      Table rows = make_rows(batch, games, context);
      append_field_columns(rows, batch);
      file ? file->write(encoder.encode(rows)) : table.append(rows);
    };
    corpus ? use(*corpus, list_games(*corpus)) : stream_levels(paths, read, context, use);
    if (file) {
      file->write(encoder.finish());
      file->commit();
    }
  });
  return output ? nb::none() : to_frame(table);
}

nb::object call_measure(nb::handle source, const std::vector<std::string>& metrics,
                        const nb::dict& keywords) {
  Call call(keywords);
  PlayOptions options;
  call.read(options);
  std::optional<Table> joined;
  if (const nb::object table = call.take("join"); !table.is_none()) joined = call.table(table);
  return tabulate(
      source, call, [&](const Corpus& batch, const std::vector<GamePtr>& games, const Context& context) {
        if (joined) return measure(batch, {.metrics = metrics, .play = options, .joined = *joined}, context);
        return measure(batch, select_metrics(metrics, games, options), options, context);
      });
}

nb::object call_play(nb::handle source, const nb::dict& keywords) {
  Call call(keywords);
  PlayOptions options;
  call.read(options);
  return tabulate(source, call,
                  [&](const Corpus& batch, const std::vector<GamePtr>& games, const Context& context) {
                    return play(batch, options, context, games);
                  });
}

nb::tuple play_level(const Level& level, const GamePtr& game, const nb::dict& keywords) {
  Call call(keywords);
  PlayOptions options;
  call.read(options);
  const GameModel& model = get_game_model(*game, options);
  validate_play_options(options, {game});
  const SolveResult outcome =
      call.run([&](const Context& context) { return play(level, *game, options, {context.seed}); });
  Numbers route;
  for (const Point& point : outcome.trajectory.positions) route.insert(route.end(), {point.x, point.y});
  return nb::make_tuple(
      to_str(to_string(outcome.verdict)), outcome.reason, outcome.playability,
      to_array(std::move(route), {outcome.trajectory.positions.size(), 2}),
      outcome.stop ? nb::object(nb::make_tuple(outcome.stop->x, outcome.stop->y)) : nb::none(),
      model.format_actions(outcome.trajectory.actions));
}

nb::object call_replay(const Level& level, const Game& game, const nb::bytes& buttons,
                       const std::string& source, const nb::dict& keywords) {
  Call call(keywords);
  PlayOptions options;
  read_external_model(call, options);
  call.read(list_replay_parameters(options));
  const std::string_view text(buttons.c_str(), buttons.size());
  return to_frame(
      call.run([&](const Context& context) { return replay(level, game, text, source, options, context); }));
}

/// Measures level after level with one choice of game, metrics and options, resolved once.
class MetricEvaluator {
 public:
  MetricEvaluator(GamePtr game, const std::vector<std::string>& metrics, const nb::dict& symbols,
                  const nb::dict& keywords)
      : game_(std::move(game)), legend_(to_legend(symbols)) {
    Call call(keywords);
    call.read(play_);
    metrics_ = select_metrics(metrics, {game_}, play_);
    seed_ = call.run([](const Context& context) { return context.seed; });
    for (const Metric& metric : metrics_) blank_row_[to_str(metric.name)] = nb::none();
  }

  [[nodiscard]] nb::object of_level(const Level& level) const {
    return row(call_without_gil([&] { return values(level); }));
  }

  /// None for what needs the full reader and its messages: a stack, or symbols that the game lacks.
  [[nodiscard]] nb::object of_array(nb::handle array) const {
    const LentArray lent(array);
    const std::optional<Numbers> found = call_without_gil([&]() -> std::optional<Numbers> {
      const std::vector<Level> levels = lent.levels(legend_, "level");
      const auto is_known = [&](const Symbol& symbol) {
        return game_->kinds.empty() || game_->find_kind(symbol);
      };
      if (levels.size() != 1 || !std::ranges::all_of(levels[0].symbols, is_known)) return std::nullopt;
      return values(levels[0]);
    });
    return found ? row(*found) : nb::none();
  }

 private:
  [[nodiscard]] Numbers values(const Level& level) const {
    MetricContext metric_context(level, *game_, play_, {seed_});
    return measure(metric_context, metrics_);
  }

  [[nodiscard]] nb::object row(const Numbers& values) const {
    auto row = nb::steal<nb::dict>(PyDict_Copy(blank_row_.ptr()));
    if (!row.is_valid()) throw nb::python_error();
    auto value = values.begin();
    for (const auto [name, blank] : blank_row_) row[name] = *value++;
    return row;
  }

  GamePtr game_;
  std::vector<Metric> metrics_;
  Legend legend_;
  PlayOptions play_;
  std::uint64_t seed_ = 0;
  nb::dict blank_row_;  ///< Copying a dictionary is quicker than growing one.
};

void bind_measuring(nb::module_& module) {
  module.def("measure", call_measure);
  module.def("play", call_play);
  module.def("replay", call_replay);
  module.def("play_level", play_level);
  nb::class_<MetricEvaluator>(module, "MetricEvaluator")
      .def(nb::init<GamePtr, const std::vector<std::string>&, const nb::dict&, const nb::dict&>())
      .def("of_level", &MetricEvaluator::of_level)
      .def("of_array", &MetricEvaluator::of_array);
  module.def("metrics", [](const std::vector<GamePtr>& games) {
    return to_frame(
        make_metrics_table(games.empty() ? list_all_metrics() : list_supported_metrics(games.front())));
  });
}

const Submodule kMeasuring("measuring", bind_measuring);

}  // namespace
}  // namespace levelscope::python
