#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "generate/gan/network.hpp"
#include "levelscope/generate/gan.hpp"

namespace levelscope::gan {

inline constexpr int kMaxLatentSize = 1024;

/// All that a model's file says beside the weights.
struct Description {
  GamePtr game;
  std::vector<Symbol> symbols;  ///< By channel.
  Generator::Shape window;
  int level_width = 0;
  int latent_size = 0;
  int epochs = 0;

  [[nodiscard]] Architecture architecture() const;
};

struct Model {
  Description description;
  Network generator;
};

/// The contents of a model's file, to which a checkpoint adds.
TensorFile model_file(const Description& description, const Network& generator);
/// The inverse.
GanModel model_from(const TensorFile& file);

/// The bytes to write, with the format's version and a checksum.
std::string seal(TensorFile file);
/// Checks both and hands the contents to `use`. An Error, also one from `use`, names the file.
void unseal(const std::filesystem::path& path, const std::function<void(const TensorFile&)>& use);

/// Both throw Error if the entry is missing or unfit.
const std::string& read_text_entry(const TensorFile& file, const std::string& key);
int number_entry(const TensorFile& file, const std::string& key, int min, int max);

}  // namespace levelscope::gan
