#include "levels.hpp"

#include <algorithm>
#include <cstring>

#include "levelscope/core/error.hpp"

namespace levelscope::python {
namespace {

nb::dict to_dict(const std::vector<LevelField>& fields) {
  nb::dict values;
  for (const auto& [name, value] : fields) {
    const double* number = std::get_if<double>(&value);
    values[to_str(name)] =
        number != nullptr ? nb::object(nb::float_(*number)) : to_str(std::get<std::string>(value));
  }
  return values;
}

std::vector<LevelField> to_fields(nb::handle values) {
  std::vector<LevelField> fields;
  for (const auto [name, value] : nb::cast<nb::dict>(values)) {
    LevelField& field = fields.emplace_back(nb::cast<std::string>(name));
    if (nb::isinstance<nb::str>(value))
      field.value = nb::cast<std::string>(value);
    else
      field.value = nb::cast<double>(value);
  }
  return fields;
}

nb::tuple get_level_state(const Level& level) {
  const nb::bytes cells(level.cells.data(), level.cells.size() * sizeof(level.cells[0]));
  return nb::make_tuple(nb::bytes(level.name.data(), level.name.size()), level.width, level.height,
                        level.symbols, cells, level.padded_cells, to_dict(level.fields), level.is_staggered);
}

void restore_level(Level* target, const nb::tuple& state) {
  const nb::bytes name(state[0]);
  const nb::bytes cells(state[4]);
  Level level{.name = {name.c_str(), name.size()},
              .width = nb::cast<int>(state[1]),
              .height = nb::cast<int>(state[2]),
              .symbols = nb::cast<std::vector<Symbol>>(state[3])};
  level.cells.resize(cells.size() / sizeof(level.cells[0]));
  if (level.width < 1 || level.height < 1 || level.cells.size() != level.index(0, level.height)) {
    fail("the pickled level is damaged: its cells do not fill it");
  }
  std::memcpy(level.cells.data(), cells.data(), level.cells.size() * sizeof(level.cells[0]));
  if (std::ranges::max(level.cells) >= level.symbols.size())
    fail("the pickled level is damaged: a cell has no symbol");
  if (state.size() > 5) {  // Stored pickles may end before these.
    level.padded_cells = nb::cast<std::vector<std::uint32_t>>(state[5]);
    level.fields = to_fields(state[6]);
    level.is_staggered = nb::cast<bool>(state[7]);
    if (!std::ranges::is_sorted(level.padded_cells) ||
        (!level.padded_cells.empty() && level.padded_cells.back() >= level.cells.size()))
      fail("the pickled level is damaged: a padded cell lies outside it");
  }
  new (target) Level(std::move(level));
}

nb::list describe_sets(const Corpus& corpus) {
  nb::list sets;
  for (const LevelSet& set : corpus.sets)
    sets.append(nb::make_tuple(to_str(set.name), set.game, set.levels.size()));
  return sets;
}

nb::list list_malformed_samples(const Corpus& corpus, std::size_t set) {
  nb::list samples;
  for (const MalformedSample& sample : corpus.sets.at(set).malformed_samples)
    samples.append(nb::make_tuple(to_str(sample.name), to_str(sample.reason), to_dict(sample.fields)));
  return samples;
}

void add_set(Corpus& corpus, std::string name, GamePtr game, std::vector<Level> levels,
             const nb::list& malformed) {
  LevelSet& set = corpus.sets.emplace_back(std::move(name), std::move(game), std::move(levels));
  for (const nb::handle sample : malformed)
    set.malformed_samples.push_back(
        {nb::cast<std::string>(sample[0]), nb::cast<std::string>(sample[1]), to_fields(sample[2])});
}

nb::list full_names(const Corpus& corpus) {
  nb::list names;
  for (const LevelRef& level : corpus.levels()) names.append(to_str(level.full_name()));
  return names;
}

Corpus select_rows(const Corpus& corpus, const std::vector<std::size_t>& rows) {
  const std::vector<LevelRef> all = corpus.levels();
  std::vector<LevelRef> chosen(rows.size());
  std::ranges::transform(rows, chosen.begin(), [&](std::size_t row) { return all.at(row); });
  return gather(chosen);
}

void bind_levels(nb::module_& module) {
  nb::class_<Level>(module, "Tiles")
      .def_prop_ro("name", [](const Level& level) { return to_str(level.name); })
      .def_ro("width", &Level::width)
      .def_ro("height", &Level::height)
      .def_ro("symbols", &Level::symbols)
      .def("fields", [](const Level& level) { return to_dict(level.fields); })
      .def("cells",
           [](const Level& level) {
             return to_array(level.cells,
                             {static_cast<std::size_t>(level.height), static_cast<std::size_t>(level.width)});
           })
      .def("text", [](const Level& level) { return to_text(level); })
      .def("renamed",
           [](Level level, std::string name) {
             level.name = std::move(name);
             return level;
           })
      .def("__getstate__", get_level_state)
      .def("__setstate__", restore_level);

  nb::class_<Corpus>(module, "Corpus")
      .def(nb::init<>())
      .def("add_set", add_set)
      .def("malformed_samples", list_malformed_samples)
      .def("sets", describe_sets)
      .def("full_names", full_names)
      .def("select", select_rows)
      .def("level", [](const Corpus& corpus, std::size_t set,
                       std::size_t index) { return corpus.sets.at(set).levels.at(index); })
      .def("table", [](const Corpus& corpus) { return to_frame(make_level_table(corpus)); });
}

const Submodule kLevels("levels", bind_levels);

}  // namespace

Corpus gather(std::span<const LevelRef> levels) {
  Corpus corpus;
  std::unordered_map<const LevelSet*, std::size_t> indices;
  std::vector<const LevelSet*> source_sets;
  for (const auto& [set, level] : levels) {
    const auto [entry, is_new] = indices.try_emplace(set, corpus.sets.size());
    if (is_new) {
      corpus.sets.push_back({set->name, set->game});
      source_sets.push_back(set);
    }
    corpus.sets[entry->second].levels.push_back(*level);
  }
  // A part of a set has no share of well-formed samples.
  for (std::size_t index = 0; index < source_sets.size(); ++index) {
    if (corpus.sets[index].levels.size() == source_sets[index]->levels.size())
      corpus.sets[index].malformed_samples = source_sets[index]->malformed_samples;
  }
  return corpus;
}

}  // namespace levelscope::python
