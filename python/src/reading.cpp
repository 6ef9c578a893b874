#include "levels.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/io/read_levels.hpp"

namespace levelscope::python {
namespace {

void add_array(MemorySet& set, nb::handle array, const nb::dict& symbols, const std::string& location) {
  const LentArray lent(array);
  const Legend legend = to_legend(symbols);
  const nb::gil_scoped_release release;
  for (Level& level : lent.levels(legend, location)) {
    level.name = std::to_string(set.levels.size());
    set.levels.emplace_back(std::move(level));
  }
}

nb::tuple call_read(const nb::list& levels, const nb::list& reference, const nb::dict& keywords) {
  Call call(keywords);
  ReadOptions options;
  call.read(options);
  std::vector<LevelSource> sources = take_sources(levels);
  std::vector<LevelSource> reference_sources = take_sources(reference);
  CorpusAndReference result = call.run([&](const Context& context) {
    return read_sources(std::move(sources), std::move(reference_sources), options, context);
  });
  return nb::make_tuple(std::move(result.corpus), std::move(result.reference));
}

void call_stream(const Paths& paths, std::size_t size, nb::handle use, const nb::dict& keywords) {
  Call call(keywords);
  ReadOptions options;
  call.read(options);
  call.run([&](const Context& context) {
    stream_levels(paths, options, context, [&](const Corpus& batch, const std::vector<GamePtr>&) {
      const std::vector<LevelRef> levels = batch.levels();
      for (std::size_t first = 0; first < levels.size(); first += size) {
        Corpus part = gather(std::span(levels).subspan(first, std::min(size, levels.size() - first)));
        const nb::gil_scoped_acquire acquire;
        use(std::move(part));
      }
    });
  });
}

void add_game(ReadOptions& options, const GamePtr& game) {
  for (const GamePtr& other : options.own_games) {
    if (other->name == game->name && other->source != game->source) {
      fail("two different games are named {}; rename one in its file", game->name);
    }
  }
  options.games.push_back(game->name);
  options.own_games.push_back(game);
}

void bind_reading(nb::module_& module) {
  nb::class_<MemorySet>(module, "MemorySet")
      .def("__init__", [](MemorySet* set, std::string name) { new (set) MemorySet{.name = std::move(name)}; })
      .def("set_game", [](MemorySet& set, GamePtr game) { set.game = std::move(game); })
      .def("add_level", [](MemorySet& set, const Level& level) { set.levels.emplace_back(level); })
      .def("add_text",
           [](MemorySet& set, std::string text) {
             set.levels.emplace_back(LevelText{std::to_string(set.levels.size()), std::move(text)});
           })
      .def("add_array", add_array);
  module.def("read", call_read);
  module.def("stream", call_stream);
  module.def("read_table",
             [](nb::handle path, const nb::dict& keywords) { return to_frame(Call(keywords).table(path)); });
  module.def("formats", [] { return to_frame(make_formats_table()); });
}

const Submodule kReading("reading", bind_reading);

}  // namespace

std::vector<LevelSource> take_sources(const nb::list& items) {
  std::vector<LevelSource> sources;
  for (const nb::handle item : items) {
    if (nb::isinstance<MemorySet>(item)) {
      sources.emplace_back(std::move(nb::cast<MemorySet&>(item)));
    } else {
      sources.emplace_back(nb::cast<std::filesystem::path>(item));
    }
  }
  return sources;
}

void Call::read(ReadOptions& options) {
  const nb::object games = take("game");
  for (const nb::handle game : games.is_none() ? nb::list() : games) {
    if (nb::isinstance<Game>(game)) {
      add_game(options, nb::cast<GamePtr>(game));
    } else {
      options.games.push_back(nb::cast<std::string>(game));
    }
  }
  read(list_parameters(options));
}

}  // namespace levelscope::python
