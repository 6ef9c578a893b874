#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "levelscope/core/table.hpp"

// The image encoders that levelscope knows by name, and where it keeps them.
namespace levelscope {

/// LEVELSCOPE_CACHE, or else `levelscope` in XDG_CACHE_HOME or ~/.cache. It may be deleted at any time.
std::filesystem::path get_cache_directory();

/// `name, fetched, source, meaning`.
Table make_models_table();

/// Whether it is a model's name, or a path with a slash, or a directory that holds a
/// preprocessor_config.json.
bool is_model_name(std::string_view metric);

/// The directory of a model given by name or path. Throws an Error with the remedy if it is not there.
std::filesystem::path get_model_directory(std::string_view model);

struct FetchOptions {
  /// Where the model goes. By default the cache, where its name finds it.
  std::filesystem::path directory;
  /// An interpreter with PyTorch. Only fetching needs it.
  std::string python = "python3";
};

/// Downloads a model from its publisher and exports it to ONNX, unless that has been done. `model` is a name,
/// or any Transformers image model, on Hugging Face or in a directory. Returns the directory.
std::filesystem::path fetch_model(const std::string& model, const FetchOptions& options = {});

}  // namespace levelscope
