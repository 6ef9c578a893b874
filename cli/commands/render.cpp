#include "levelscope/render/render.hpp"

#include "common.hpp"
#include "input.hpp"
#include "levelscope/core/error.hpp"

namespace levelscope::cli {
namespace {

struct RenderCommand {
  Paths paths;
  std::filesystem::path output;
  RenderOptions image;
  std::uint64_t limit = RenderOptions{}.limit;
  bool plain = false;
  bool no_route = false;
  bool no_defects = false;
  ReadOptions read;
  PlayOptions play_options;
  CommonOptions common;

  [[nodiscard]] int run() const {
    std::optional<AtomicFile> file = Outputs(paths).file(output, {".png"});
    if (!file) fail("-o needs the name of a file, such as levels.png");
    RenderOptions options = image;
    options.limit = limit;
    options.style = plain ? TileStyle::plain : TileStyle::shapes;
    options.route = !no_route && !plain;
    options.defects = !no_defects && !plain;
    options.play = play_options;
    const Context context = common.context();
    write_whole(*file, encode_png(render(read_levels(paths, read, context), options, context)));
    return 0;
  }
};

void define_render(Command& command) {
  const auto self = std::make_shared<RenderCommand>();
  command.option("PATH", self->paths, "Level files, or directories of them").required();
  command.option("-o,--output", self->output, "The PNG to write").value_name("FILE").required();
  command
      .option("--scale", self->image.tile_size, "Pixels to a cell; by default 16, or less for a large image")
      .value_name("N");
  command.option("--limit", self->limit, "The most levels to draw; of more, evenly spaced ones are taken")
      .value_name("N")
      .range(1, 1e9);
  command.flag("--no-route", self->no_route, "Leave out the route and the cross where it failed");
  command.flag("--no-defects", self->no_defects, "Leave out the frames around defects");
  command.flag("--plain", self->plain, "Only a square of colour for each cell: no shapes, route or frames");
  add_read_options(command, self->read);
  add_play_options(command, self->play_options);
  self->common.add_to(command);
  command.examples({"levelscope render levels/17.txt -o 17.png",
                    "levelscope render mazes/ --game maze --limit 12 -o sheet.png",
                    "levelscope render room.txt --plain --scale 32 -o pattern.png"});
  command.on_run([self] { return self->run(); });
}

const Registration kRender("render", "Draw levels as a PNG, with the route and where it failed",
                           define_render);

}  // namespace
}  // namespace levelscope::cli
