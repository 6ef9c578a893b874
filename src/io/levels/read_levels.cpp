#include "levelscope/io/read_levels.hpp"

#include <algorithm>
#include <utility>

#include "io/levels/corpus_loader.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/system/file.hpp"

namespace levelscope {
namespace {

/// An input lighter than this is read only once by stream_levels.
constexpr std::size_t kKeptWeight = 96 * kMebibyte;
constexpr std::size_t kBatchWeight = 80 * kMebibyte;
/// Results take memory too, which matters where levels are small.
constexpr std::size_t kBatchLevels = 32'768;

std::vector<LevelSource> make_sources(const Paths& paths) { return {paths.begin(), paths.end()}; }

/// Adds levels to a corpus, and each set's malformed samples with its first level.
class CorpusBuilder {
 public:
  explicit CorpusBuilder(const io::CorpusLoader& loader) : loader_(loader) {}

  void add_level(Corpus& corpus, const io::CorpusLoader::Set& set, Level&& level) {
    if (last_set_ != &set) start_set(corpus, set);
    if (corpus.sets.empty()) corpus.sets.push_back({set.name, set.game});
    corpus.sets.back().levels.push_back(std::move(level));
  }

  /// Adds the sets that have no levels, in order of name, to a whole corpus.
  void add_malformed_sets(Corpus& corpus) {
    for (std::size_t index = 0; const io::CorpusLoader::Set& set : loader_.get_sets()) {
      if (set.is_reference) continue;
      if (loader_.get_scan(set).files.empty()) {
        start_set(corpus, set);
        std::rotate(corpus.sets.begin() + index, corpus.sets.end() - 1, corpus.sets.end());
      }
      if (index < corpus.sets.size() && corpus.sets[index].name == set.name) ++index;
    }
  }

 private:
  void start_set(Corpus& corpus, const io::CorpusLoader::Set& set) {
    last_set_ = &set;
    corpus.sets.push_back({set.name, set.game});
    for (const io::BadSample& bad : loader_.get_scan(set).bad)
      corpus.sets.back().malformed_samples.push_back(bad.sample);
  }

  const io::CorpusLoader& loader_;
  const io::CorpusLoader::Set* last_set_ = nullptr;
};

bool lies_inside(const std::filesystem::path& file, const std::filesystem::path& directory) {
  std::error_code error;
  for (auto above = std::filesystem::canonical(file, error); above.has_relative_path();) {
    above = above.parent_path();
    if (std::filesystem::equivalent(above, directory, error)) return true;
  }
  return false;
}

/// A damaged level counts too: it is still the user's input.
bool holds_levels(const std::filesystem::path& file) {
  const io::Directory directory{.prefix = std::filesystem::path(file).remove_filename().string()};
  try {
    io::parse_entry(directory, {.file_name = file.filename().string()}, [](io::RawLevel&&) {});
  } catch (const NotALevel&) {
    return false;
  } catch (const Error&) {
    return std::filesystem::file_size(file) > 0 && !io::get_file_kind(file.filename().string()).is_secondary;
  }
  return true;
}

bool is_image_beside_levels(const std::filesystem::path& image) {
  if (io::get_file_kind(image.filename().string()).reader != io::read_image) return false;
  std::error_code error;
  for (const auto& item :
       std::filesystem::directory_iterator(std::filesystem::absolute(image).parent_path(), error)) {
    const io::Reader reader = io::get_file_kind(item.path().filename().string()).reader;
    if (reader && reader != io::read_image && item.is_regular_file(error) && holds_levels(item)) return true;
  }
  return false;
}

/// Game files, tile sets, templates and LDtk's separate levels are read without being among the paths, and no
/// result is written as one.
bool is_indirect_input(const std::filesystem::path& file) {
  const std::string file_extension = to_lower_case(file.extension().string());
  for (const std::string_view extension : {".toml", ".ldtkl", ".tsx", ".tsj", ".tx", ".tj", ".tres"}) {
    if (file_extension == extension) return true;
  }
  if (std::filesystem::file_size(file) > kMebibyte) return false;
  try {
    const std::string text = read_file(file);  // Every game file states its format.
    return text.contains("format") && parse_game(text, file.string()) != nullptr;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

Parameters list_parameters(ReadOptions& options) {
  return {
      {"game",
       "A built-in game (see `list games`) or a game file; inferred by default. Repeat it for each path "
       "in order, "
       "or as SET=GAME",
       &options.games, "GAME"},
      {"layer",
       "A map's layer, or a file's array or field, by name or number; repeat it to stack layers, or say "
       "`all`",
       &options.layers, "NAME"},
      {"tile_size", "Pixels along a tile of a PNG; 0 finds it", &options.tile_size, "PIXELS"},
      {"transpose", "Swap rows and columns, before any cutting", &options.transpose},
      {"rooms", "Cut each level into rooms, leaving out the void between them", &options.rooms,
       "ROWSxCOLUMNS"},
      {"window", "Cut each level into sliding windows", &options.window, "[ROWSx]COLUMNS"},
      {"stride", "Cells from one window to the next", &options.stride},
      {"join_world", "Lay out the levels of each LDtk or Tiled world as one level", &options.join_world},
      {"skip_bad", "Continue without malformed samples and files that cannot be read", &options.skip_bad},
      {"strict", "Refuse any repair of a sample, such as padding a row or dropping text", &options.strict}};
}

CorpusAndReference read_sources(std::vector<LevelSource> sources, std::vector<LevelSource> reference,
                                const ReadOptions& options, const Context& context) {
  const std::size_t first_reference = sources.size();
  std::ranges::move(reference, std::back_inserter(sources));
  CorpusAndReference result;
  io::CorpusLoader loader(std::move(sources), {.first_reference = first_reference}, options, context);
  CorpusBuilder builder(loader);
  loader.stream_levels([&](const io::CorpusLoader::Set& set, Level&& level) {
    builder.add_level(set.is_reference ? result.reference : result.corpus, set, std::move(level));
  });
  builder.add_malformed_sets(result.corpus);
  return result;
}

CorpusAndReference read_with_reference(const Paths& paths, const Paths& reference, const ReadOptions& options,
                                       const Context& context) {
  return read_sources(make_sources(paths), make_sources(reference), options, context);
}

Corpus read_levels(const Paths& paths, const ReadOptions& options, const Context& context) {
  return read_with_reference(paths, {}, options, context).corpus;
}

void stream_levels(const Paths& paths, const ReadOptions& options, const Context& context,
                   const std::function<void(const Corpus& batch, const std::vector<GamePtr>& games)>& use) {
  io::CorpusLoader loader(make_sources(paths), {paths.size(), kKeptWeight}, options, context);
  std::vector<GamePtr> games;
  Corpus batch;
  for (const io::CorpusLoader::Set& set : loader.get_sets()) {
    if (!std::ranges::contains(games, set.game)) games.push_back(set.game);
    for (const FieldType& type : loader.get_scan(set).field_types)
      merge_field_type(batch.field_types, type.name, type.is_numeric);
  }
  CorpusBuilder builder(loader);
  std::size_t weight = 0;
  std::size_t levels = 0;
  loader.stream_levels([&](const io::CorpusLoader::Set& set, Level&& level) {
    if (weight >= kBatchWeight || levels == kBatchLevels) {
      use(batch, games);
      batch.sets.clear();
      weight = levels = 0;
    }
    weight += io::get_weight(level);
    ++levels;
    builder.add_level(batch, set, std::move(level));
  });
  use(batch, games);
}

void refuse_to_replace_input(const std::filesystem::path& output, const Paths& inputs) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(output, error)) return;
  const auto is_replaced = [&](const std::filesystem::path& input) {
    return std::filesystem::equivalent(output, input, error) ||
           (lies_inside(output, input) && holds_levels(output) && !is_image_beside_levels(output));
  };
  if (std::ranges::any_of(inputs, is_replaced) || is_indirect_input(output)) {
    fail("{}: writing it would replace an input; choose another name", output.string());
  }
}

}  // namespace levelscope
