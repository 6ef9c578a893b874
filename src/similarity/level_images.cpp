#include "levelscope/similarity/level_images.hpp"

#include <algorithm>

#include "levelscope/core/error.hpp"
#include "levelscope/io/png.hpp"

namespace levelscope {
namespace {

std::filesystem::path image_of_level(const std::filesystem::path& directory, const LevelRef& level) {
  for (const std::string& name : {level.full_name(), level.level->name}) {
    for (const char* extension : {".png", ".PNG"}) {
      std::filesystem::path file = directory / (name + extension);
      if (std::error_code ignored; is_regular_file(file, ignored)) return file;
    }
  }
  fail("{}: there is no image of {}; add one in PNG format as {}.png or {}.png", directory.string(),
       level.full_name(), level.level->name, level.full_name());
}

}  // namespace

ImageDirectory::ImageDirectory(std::filesystem::path directory) : directory_(std::move(directory)) {
  if (std::error_code ignored; !is_directory(directory_, ignored)) {
    fail("{}: there is no such directory; give the one that holds a PNG file for each level",
         directory_.string());
  }
}

std::vector<std::filesystem::path> ImageDirectory::find(std::span<const LevelRef> levels) {
  std::vector<std::filesystem::path> files;
  for (const LevelRef& level : levels) {
    files.push_back(image_of_level(directory_, level));
    const std::string& owner = owners_.try_emplace(files.back(), level.full_name()).first->second;
    if (owner != level.full_name()) {
      fail("{}: it could show {} or {}; put the images in a directory for each set", files.back().string(),
           owner, level.full_name());
    }
  }
  return files;
}

Image read_image(const std::filesystem::path& file) {
  const RgbaImage source = read_png(file);
  Image image{source.width, source.height, std::vector<std::uint8_t>(source.pixels.size() / 4 * 3)};
  for (std::size_t pixel = 0; pixel < source.pixels.size() / 4; ++pixel) {
    std::copy_n(&source.pixels[4 * pixel], 3, &image.rgb[3 * pixel]);
  }
  return image;
}

}  // namespace levelscope
