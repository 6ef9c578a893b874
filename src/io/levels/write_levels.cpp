#include "levelscope/io/write_levels.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>

#include "io/levels/encode_levels.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/system/atomic_directory.hpp"
#include "levelscope/system/file.hpp"

namespace levelscope {
namespace {

namespace fs = std::filesystem;

struct WrittenFormat {
  LevelFormat format;
  std::string_view name;
  std::string_view file_extension;
};
constexpr std::array<WrittenFormat, 4> kWrittenFormats{{{LevelFormat::text, "text", ".txt"},
                                                        {LevelFormat::json, "json", ".json"},
                                                        {LevelFormat::npy, "npy", ".npy"},
                                                        {LevelFormat::tmx, "tmx", ".tmx"}}};

/// Text, unless it could not hold some symbol of the game or of the levels.
LevelFormat get_natural_format(const LevelSet& set) {
  const bool has_long_symbols = std::ranges::any_of(set.game->kinds, [](const TileKind& kind) {
    return !kind.symbols.empty() && characters(kind.symbols.front()).size() > 1;
  });
  return !has_long_symbols && std::ranges::all_of(set.levels, io::fits_in_text) ? LevelFormat::text
                                                                                : LevelFormat::json;
}

/// A file for each level of a set. Making it throws Error if two levels would share one.
class SetWriter {
 public:
  SetWriter(const LevelSet& set, std::optional<LevelFormat> format)
      : set_(set), format_(format ? *format : get_natural_format(set)) {
    std::unordered_set<std::string> names(set.levels.size());
    for (const Level& level : set.levels) {
      if (!names.insert(file_name(level)).second)
        fail("two levels of {} would both be written to {}; rename one", set.name, file_name(level));
    }
  }

  void refuse_to_replace(const fs::path& directory, const Paths& inputs, const Context& context) const {
    if (!fs::exists(directory)) return;
    parallel_for(context, set_.levels.size(), [&](std::size_t index) {
      refuse_to_replace_input(directory / file_name(set_.levels[index]), inputs);
    });
  }

  void write(const fs::path& staged, const Context& context) const {
    const auto write_level = [&](std::size_t index) {
      const Level* const level = &set_.levels[index];
      io::write_level_file(staged / file_name(*level), {&level, 1}, *set_.game, format_);
    };
    parallel_for(context, set_.levels.size(), write_level, "writing");
  }

  /// Refuses to change a file of `directory` unless told to, and notes those that will pass for levels of the
  /// set.
  void check_earlier_files(const fs::path& directory, const fs::path& staged, bool replace,
                           const Context& context) const {
    std::size_t others = 0;
    std::error_code absent;
    for (const fs::path& file : fs::directory_iterator(directory, absent)) {
      if (file.extension() != file_extension() || !fs::is_regular_file(file)) continue;
      const fs::path successor = staged / file.filename();
      if (!fs::exists(successor)) {
        ++others;
      } else if (!replace && read_file(successor) != read_file(file)) {
        fail("{}: holds something else, which would be lost; choose another directory, or add `replace=`",
             file.string());
      }
    }
    if (others == 0) return;
    context.log_message(format_text("{} also holds {} from before, which will be read with the new ones",
                                    directory.string(),
                                    format_count(others, format_text("{} file", file_extension()))));
  }

 private:
  [[nodiscard]] std::string file_name(const Level& level) const {
    std::string name = level.name;
    std::ranges::replace(name, '/', '_');
    return name += file_extension();
  }
  [[nodiscard]] std::string_view file_extension() const {
    return std::ranges::find(kWrittenFormats, format_, &WrittenFormat::format)->file_extension;
  }

  const LevelSet& set_;
  LevelFormat format_;
};

/// Counts the cells of each kind that `to` lacks, by what they become: "green_koopa as goomba".
void count_losses(const Level& level, const Game& from, const Game& to,
                  std::map<std::string, std::size_t>& losses) {
  for (std::size_t index = 0; index < level.symbols.size(); ++index) {
    const auto kind = from.find_kind(level.symbols[index]);
    if (!kind || !to.kinds[*kind].symbols.empty()) continue;
    const auto count = std::ranges::count(level.cells, static_cast<std::uint16_t>(index));
    if (count == 0) continue;
    const Level sample{.width = 1, .height = 1, .symbols = {level.symbols[index]}, .cells = {0}};
    const auto substitute = to.find_kind(translate(sample, from, to).at(0, 0));
    losses[format_text("{} as {}", to.kinds[*kind].name, to.kinds[*substitute].name)] += count;
  }
}

void write_one_file(const Corpus& corpus, const fs::path& output, LevelFormat format) {
  std::vector<const Level*> levels;
  for (const LevelRef& level : corpus.levels()) {
    if (level.game().source != corpus.sets.front().game->source) {
      fail("one file cannot hold sets in different alphabets; choose one with `to=`");
    }
    levels.push_back(level.level);
  }
  io::write_level_file(output, levels, *corpus.sets.front().game, format);
}

void write_set_directories(const Corpus& corpus, const fs::path& output, const WriteOptions& options,
                           const Context& context) {
  std::vector<std::pair<fs::path, SetWriter>> writers;
  for (const LevelSet& set : corpus.sets) {
    if (set.levels.empty()) continue;
    const fs::path name = fs::path(set.name).lexically_normal().relative_path();
    if (!name.empty() && *name.begin() == "..")
      fail("the set {} cannot be the name of a directory; rename it", set.name);
    const fs::path directory = corpus.sets.size() == 1 ? output : output / name;
    writers.emplace_back(directory, SetWriter(set, options.format))
        .second.refuse_to_replace(directory, options.inputs, context);
  }
  AtomicDirectory directories;
  for (const auto& each : writers) {
    directories.add(each.first, [&](const fs::path& staged) {
      each.second.write(staged, context);
      each.second.check_earlier_files(each.first, staged, options.replace, context);
    });
  }
  directories.commit();
}

}  // namespace

LevelFormat parse_level_format(std::string_view name) {
  std::vector<std::string> names;
  for (const WrittenFormat& written : kWrittenFormats) {
    const std::string requested = to_lower_case(name);
    if (requested == written.name || requested == written.file_extension ||
        requested == written.file_extension.substr(1))
      return written.format;
    names.emplace_back(written.name);
  }
  fail_unknown("format", name, names);
}

void write_levels(const LevelSet& set, const fs::path& directory, std::optional<LevelFormat> format,
                  const Paths& superseded, const Context& context) {
  const SetWriter writer(set, format);
  AtomicDirectory directories;
  directories.add(directory, [&](const fs::path& staged) { writer.write(staged, context); });
  directories.commit(superseded);
}

Corpus translate(Corpus corpus, const GamePtr& game, const Context& context) {
  std::map<std::string, std::size_t> losses;
  for (LevelSet& set : corpus.sets) {
    for (Level& level : set.levels) {
      Level translated = translate(level, *set.game, *game);
      count_losses(level, *set.game, *game, losses);
      level = std::move(translated);
    }
    set.game = game;
  }
  std::vector<std::string> parts;
  parts.reserve(losses.size());
  for (const auto& [change, cells] : losses)
    parts.push_back(format_text("{} ({})", change, format_count(cells, "cell")));
  if (!parts.empty())
    context.log_message(format_text("{} lacks some tiles, so it has {}", game->name, join(parts)));
  return corpus;
}

void write_corpus(const Corpus& corpus, const fs::path& output, const WriteOptions& options,
                  const Context& context) {
  if (output == "-" && corpus.size() > 0) {
    return write_one_file(corpus, output,
                          options.format ? *options.format : get_natural_format(corpus.sets.front()));
  }
  const auto by_extension = std::ranges::find(kWrittenFormats, to_lower_case(output.extension().string()),
                                              &WrittenFormat::file_extension);
  if (by_extension != kWrittenFormats.end() && !fs::is_directory(output)) {
    if (options.format && *options.format != by_extension->format)
      fail("{}: its extension is not that of the format asked for", output.string());
    refuse_to_replace_input(output, options.inputs);
    return write_one_file(corpus, output, by_extension->format);
  }
  constexpr std::array kOnlyRead = {".csv", ".jsonl", ".ldtk", ".npz", ".png", ".tmj", ".tsv", ".zip"};
  if (std::ranges::count(kOnlyRead, to_lower_case(output.extension().string())) > 0 &&
      !fs::is_directory(output)) {
    fail("{}: levels are not written as {}; name a directory, or a .txt, .json, .npy or .tmx file",
         output.string(), output.extension().string());
  }
  write_set_directories(corpus, output, options, context);
}

}  // namespace levelscope
