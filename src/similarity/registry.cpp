#include "levelscope/similarity/registry.hpp"

#include <array>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/similarity/gameplay.hpp"
#include "levelscope/similarity/perceptual.hpp"
#include "levelscope/similarity/scorers.hpp"

namespace levelscope {
namespace {

constexpr std::string_view kPatternsPrefix = "tile_patterns_";
constexpr std::string_view kPublishedPrefix = "berns.";
constexpr std::string_view kPublishedPatternsPrefix = "berns.tile_patterns_";
constexpr const char* kBernsPaper = "Berns et al. 2024";

struct SimilarityEntry {
  std::string name;
  std::string meaning;
  std::string source;
  ScorerFactory make;
};

/// For a metric whose scorer the caller must bring.
ScorerFactory refusal(const char* message) {
  return [message]() -> std::unique_ptr<Scorer> { throw Error(message); };
}

void add_symmetries(std::vector<SimilarityEntry>& entries, bool as_published) {
  struct Axis {
    const char* name;
    Mirror mirror;
    const char* words;
  };
  constexpr std::array kAxes{
      Axis{"symmetry_horizontal", Mirror::horizontal, "from left to right"},
      Axis{"symmetry_vertical", Mirror::vertical, "from top to bottom"},
      Axis{"symmetry_diagonal_forward", Mirror::diagonal_forward, "about the diagonal from the top left"},
      Axis{"symmetry_diagonal_backward", Mirror::diagonal_backward, "about the diagonal from the top right"}};
  for (const Axis& axis : kAxes) {
    if (as_published) {
      entries.push_back(
          {std::string(kPublishedPrefix) + axis.name,
           format_text("As published: the gap in symmetry {}, so 0 for identical levels.", axis.words),
           kBernsPaper, [=] { return make_berns_symmetry_scorer(axis.mirror); }});
    } else {
      entries.push_back({axis.name,
                         format_text("1 minus the gap between the levels' symmetry {}.", axis.words),
                         kBernsPaper, [=] { return make_symmetry_scorer(axis.mirror); }});
    }
  }
}

std::vector<SimilarityEntry> list_similarity_entries() {
  std::vector<SimilarityEntry> entries{
      {"perceptual",
       "How alike people would find them, from make-up, complexity, layout, direction and symmetry.",
       "Fitted to the judgements of Berns et al. 2024", [] { return make_perceptual_scorer(); }},
      {"hamming", "The share of cells with the same tile, with the bottom left corners aligned.", kBernsPaper,
       make_hamming_scorer},
      {"tile_frequencies", "How alike the shares of the tiles are: 1 minus the Jensen-Shannon distance.",
       kBernsPaper, [] { return make_pattern_scorer({1, 1}); }},
      {"tile_patterns_2x2", "The same for all windows of 2 rows and 2 columns.", kBernsPaper,
       [] { return make_pattern_scorer({2, 2}); }},
      {"tile_patterns_3x3", "The same for 3 by 3. Any other size works too, such as tile_patterns_2x5.",
       kBernsPaper, [] { return make_pattern_scorer({3, 3}); }},
      {"ncd", "How much each level helps to compress the other.",
       "Cilibrasi and Vitanyi 2005; Lempel and Ziv 1976", make_ncd_scorer},
      {"gameplay", "How alike the solver's routes are, with the jumps, attacks, pushes and items along them.",
       "", [] { return make_gameplay_scorer(); }}};
  add_symmetries(entries, false);
  entries.push_back(
      {"embedding", "The cosine of vectors that you bring.", "",
       refusal("the metric `embedding` needs a vector for each level; give them with `embeddings=`")});
  const ScorerFactory elsewhere =
      refusal("image encoders are set up by choose_similarity, which the C library lacks");
  entries.push_back({"clip", "The cosine of CLIP's vectors for their images; see `model list`.",
                     "Radford et al. 2021", elsewhere});
  entries.push_back({"dreamsim", "The same for DreamSim's.", "Fu et al. 2023", elsewhere});
  entries.push_back({"berns.ncd",
                     "As published: by zlib, dependent on order, and below 1 for identical levels.",
                     kBernsPaper, make_berns_ncd_scorer});
  entries.push_back(
      {"berns.tile_patterns_3x3",
       "As published: with 1e-7 added to each share, which breaks ties. Any other size works too.",
       kBernsPaper, [] { return make_berns_pattern_scorer({3, 3}); }});
  add_symmetries(entries, true);
  return entries;
}

}  // namespace

std::unique_ptr<Scorer> make_scorer(const SimilarityOptions& options) {
  if (options.scorer) return options.scorer();
  static const std::vector<SimilarityEntry> kEntries = list_similarity_entries();
  const std::string name = to_lower_case(trim(options.metric));
  for (const SimilarityEntry& entry : kEntries) {
    if (entry.name == name) return entry.make();
  }
  if (name.starts_with(kPatternsPrefix)) {
    return make_pattern_scorer(parse_window(name.substr(kPatternsPrefix.size())));
  }
  if (name.starts_with(kPublishedPatternsPrefix)) {
    return make_berns_pattern_scorer(parse_window(name.substr(kPublishedPatternsPrefix.size())));
  }
  fail_unknown("similarity metric", options.metric,
               std::get<Texts>(make_similarities_table().column("name").values));
}

void require_distance(const SimilarityOptions& options) {
  const std::string name = to_lower_case(trim(options.metric));
  if (!options.scorer && name.starts_with(kPublishedPrefix)) {
    fail("{} is for reproducing a paper, and such forms need not be 1 for identical levels; use {}", name,
         name.substr(kPublishedPrefix.size()));
  }
}

Table make_similarities_table() {
  const std::vector<SimilarityEntry> entries = list_similarity_entries();
  Table table;
  table.add("name", entries, &SimilarityEntry::name);
  table.add("meaning", entries, &SimilarityEntry::meaning);
  table.add("source", entries, &SimilarityEntry::source);
  return table;
}

}  // namespace levelscope
