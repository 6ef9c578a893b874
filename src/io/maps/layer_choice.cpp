// Which layers of an editor's map are read.

#include <algorithm>

#include "io/formats/layers.hpp"
#include "io/maps/editor_map.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

using LayerList = std::vector<const MapLayer*>;

class LayerChooser {
 public:
  LayerChooser(const EditorMap& map, Source& source)
      : map_(map), source_(source), game_(source.options.find_game_with_tiles()) {}

  LayerChoice choose() {
    choose_layers_to_read();
    return {std::move(chosen_), plain_, anchor_};
  }

 private:
  /// In the order in which `layer=` numbers them.
  [[nodiscard]] LayerList list_layers() const {
    LayerList listed;
    for (const MapLayer& layer : map_.layers) listed.push_back(&layer);
    if (map_.is_listed_top_first)
      std::ranges::reverse(listed);
    else
      std::ranges::stable_partition(
          listed, [](const MapLayer* layer) { return layer->kind != MapLayer::Kind::objects; });
    return listed;
  }

  /// The first layer of values, or else the first visible layer of tiles, or else the first.
  static const MapLayer* find_base_layer(const LayerList& layers) {
    return *std::ranges::min_element(layers, {}, [](const MapLayer* layer) {
      return layer->kind == MapLayer::Kind::values  ? 0
             : layer->kind == MapLayer::Kind::tiles ? 2 - int{layer->is_visible}
                                                    : 3;
    });
  }

  void choose_layers_to_read() {
    const LayerList listed = list_layers();
    const ParseOptions& options = source_.options;
    const bool reads_all = options.collects_hints || (game_ != nullptr && game_->roles() != 0);
    const std::vector<std::string>& requested =
        options.layers.empty() && options.game ? options.game->layers : options.layers;
    if (listed.empty() || (find_base_layer(listed)->kind == MapLayer::Kind::objects &&
                           !map_.is_listed_top_first && !reads_all && requested.empty()))
      throw NotALevel("a map without tile layers");
    plain_ = anchor_ = find_base_layer(listed);
    Texts names;
    for (const MapLayer* layer : listed) names.push_back(layer->name);
    if (requested.empty() && !reads_all) {
      chosen_ = {listed[choose_or_name_layer(names, std::ranges::find(listed, plain_) - listed.begin(),
                                             "layer", source_)
                            .front()]};
    } else if (requested.empty() || requests_all_layers(requested)) {
      choose_visible_layers();
    } else {
      for (const std::string& name : requested) choose_named_layers(name, listed, names);
      if (chosen_.empty()) choose_layers(names, requested, "layer");
    }
    const auto values = std::ranges::find(chosen_, MapLayer::Kind::values, &MapLayer::kind);
    // A game file's ids keep their meaning when it starts to name layers.
    if (!options.layers.empty() || !std::ranges::contains(chosen_, plain_))
      plain_ = values == chosen_.end() ? find_base_layer(chosen_) : *values;
    if (plain_->kind != MapLayer::Kind::objects) anchor_ = plain_;
  }

  void choose_visible_layers() {
    // Designers hide the collisions behind the tiles that are drawn from them.
    const bool has_visible_base = std::ranges::any_of(
        map_.layers, [&](const MapLayer& layer) { return layer.kind == plain_->kind && layer.is_visible; });
    for (const MapLayer& layer : map_.layers) {
      if ((layer.is_visible && layer.kind != MapLayer::Kind::generated) ||
          (&layer == plain_ && !has_visible_base)) {
        chosen_.push_back(&layer);
      } else if (layer.kind != MapLayer::Kind::generated) {
        source_.add_diagnostic(format_text(
            "left out the hidden layer '{}'; `layer=` or the game file's `layers` reads it", layer.name));
        if (source_.options.collects_hints)
          source_.diagnostics.tile_hints.push_back(
              {.origin = TileHint::Origin::hidden_layer, .layer = layer.name});
      }
    }
    if (chosen_.empty()) chosen_ = {plain_};
  }

  /// A group's name stands for its visible layers.
  void choose_named_layers(const std::string& name, const LayerList& listed, const Texts& names) {
    for (std::size_t index = 0; index < listed.size(); ++index) {
      if (is_layer_requested({name}, names[index], index + 1))
        return chosen_.push_back(listed[choose_layers(names, {name}, "layer").front()]);
    }
    const std::size_t count = chosen_.size();
    for (const MapLayer& layer : map_.layers) {
      if (layer.is_visible && std::ranges::contains(layer.groups, to_lower_case(name), to_lower_case))
        chosen_.push_back(&layer);
    }
    if (chosen_.size() > count) return;
    if (!source_.options.layers.empty()) choose_layers(names, {name}, "layer");  // Throws.
    source_.add_diagnostic(format_text("it has no layer '{}', which the game file names", name));
  }

  const EditorMap& map_;
  Source& source_;
  const Game* game_;
  LayerList chosen_;
  const MapLayer* plain_ = nullptr;
  const MapLayer* anchor_ = nullptr;
};

}  // namespace

LayerChoice choose_map_layers(const EditorMap& map, Source& source) {
  return LayerChooser(map, source).choose();
}

}  // namespace levelscope::io
