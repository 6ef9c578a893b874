#include "binding.hpp"
#include "levelscope/render/render.hpp"

namespace levelscope::python {
namespace {

nb::bytes to_bytes(const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

nb::bytes call_render(const Corpus& corpus, const nb::dict& keywords) {
  Call call(keywords);
  RenderOptions options;
  call.read("scale", options.tile_size);
  bool plain = false;
  call.read("plain", plain);
  options.style = plain ? TileStyle::plain : TileStyle::shapes;
  call.read("route", options.route);
  call.read("defects", options.defects);
  call.read("limit", options.limit);
  call.read(options.play);
  return to_bytes(
      call.run([&](const Context& context) { return encode_png(render(corpus, options, context)); }));
}

void bind_images(nb::module_& module) {
  module.def("render", call_render);
  module.def("draw", [](const Level& level, const Game& game, int tile_size) {
    return to_bytes(call_without_gil([&] { return encode_png(render(level, game, tile_size)); }));
  });
}

const Submodule kImages("images", bind_images);

}  // namespace
}  // namespace levelscope::python
