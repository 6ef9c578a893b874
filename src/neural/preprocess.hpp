#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "levelscope/render/image.hpp"

namespace levelscope {

inline constexpr const char* kPreprocessorFile = "preprocessor_config.json";

/// By Pillow's numbers, which the file uses.
enum class Resampling { lanczos = 1, bilinear = 2, bicubic = 3 };

struct ImageSize {
  int width = 0;
  int height = 0;
};

/// How a model wants its images: resized, cropped in the middle, and normalised.
struct Preprocessing {
  int shortest_edge = 0;  ///< If not 0, the image keeps its shape and `resized` is unused.
  ImageSize resized;
  ImageSize input;
  Resampling resampling = Resampling::bilinear;
  std::array<double, 3> scale{1, 1, 1};  ///< A byte becomes byte * scale + offset.
  std::array<double, 3> offset{0, 0, 0};
  bool reverses_channels = false;  ///< The model takes blue, green, red.

  /// The size before cropping.
  [[nodiscard]] ImageSize get_resized_size(ImageSize source_image) const;
  /// The same, but with the whole image stretched over the input.
  [[nodiscard]] Preprocessing without_crop() const;
};

/// Reads the file in which Transformers describes a model's image processor.
Preprocessing read_preprocessing(const std::filesystem::path& file);

/// The middle `crop` of the image at the size `resized`, computed as Pillow 12 does: rows first.
Image resize_and_crop(const Image& source_image, ImageSize resized, ImageSize crop, Resampling resampling);

/// By ITU-R 601 luma, as Pillow does.
Image to_greyscale(Image source_image);

/// The model's inputs for one image. Where the model crops and the image is more than 1.5 times as long as it
/// is wide, or the reverse, the image is cut into near-square segments, each stretched over one whole input.
std::vector<std::vector<float>> preprocess_segments(const Image& image, const Preprocessing& steps);

/// The model's input: all red values row by row, then green, then blue.
std::vector<float> preprocess(const Image& source_image, const Preprocessing& steps);

}  // namespace levelscope
