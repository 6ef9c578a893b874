#include "levelscope/analysis/sample_records.hpp"

namespace levelscope {

std::size_t count_samples(const Corpus& corpus) {
  std::size_t count = corpus.size();
  for (const LevelSet& set : corpus.sets) count += set.malformed_samples.size();
  return count;
}

Corpus list_sample_records(const Corpus& corpus) {
  Corpus records;
  const auto add_records = [&](const auto member) {
    for (const LevelSet& set : corpus.sets) {
      records.sets.push_back({.name = set.name, .game = set.game});
      for (const auto& sample : set.*member)
        records.sets.back().levels.push_back({.name = sample.name, .fields = sample.fields});
    }
  };
  add_records(&LevelSet::levels);
  add_records(&LevelSet::malformed_samples);
  return records;
}

}  // namespace levelscope
