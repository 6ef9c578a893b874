"""Maps of Tiled, LDtk, Godot, Ogmo and RPG Maker mean what their editors show."""

import base64
import json
import re
import struct
import subprocess
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
KEEP = ROOT / "examples" / "maps" / "keep.ldtk"
ROLES = {".": "empty", "#": "solid", "S": "start", "G": "goal", "K": "key", "D": "door", "^": "hazard"}


@pytest.fixture
def read_rows(cli, tmp_path):
    """The first level as rows of characters, under a game that has `symbols` for each character."""

    def read(path, symbols, *options, keys=""):
        tiles = [
            f'{ROLES[letter]} = {{ symbols = {json.dumps(spellings)}, roles = ["{ROLES[letter]}"] }}'
            for letter, spellings in symbols.items()
        ]
        (tmp_path / "game.toml").write_text("\n".join(["format = 1", keys, "[tiles]", *tiles]))
        output = tmp_path / "read.json"
        cli.run("convert", path, "--game", tmp_path / "game.toml", *options, "--replace", "-o", output)
        grid = json.loads(output.read_text())
        letters = {str(symbol): letter for letter, spellings in symbols.items() for symbol in spellings}
        rows = grid[0] if isinstance(grid[0][0], list) else grid
        return ["".join(letters.get(str(cell), "?") for cell in row) for row in rows]

    return read


def enable_movement(draft):
    tiles, movement = draft.split("# [movement]")
    return f"{tiles}[movement]" + movement.replace("\n# ", "\n")


def write_tmx(path, body, width=4, height=3, attributes='orientation="orthogonal"'):
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        f'<map {attributes} width="{width}" height="{height}" tilewidth="16" tileheight="16">{body}</map>'
    )
    return path


def format_layer(name, gids, attributes=""):
    return f'<layer name="{name}" {attributes}><data encoding="csv">{",".join(gids)}</data></layer>'


GROUND = format_layer("Ground", "222221122222")
IDS = {".": [1], "#": [2]}


def test_decoration_never_hides_a_wall(read_rows, tmp_path):
    layers = format_layer("Sky", "8" * 12) + GROUND + format_layer("Moss", "999990000000")
    assert read_rows(write_tmx(tmp_path / "a.tmx", layers), IDS) == ["####", "#..#", "####"]


def test_an_unknown_tile_among_known_ones_is_kept(read_rows, tmp_path):
    path = write_tmx(tmp_path / "a.tmx", format_layer("Ground", "222227022222"))
    assert read_rows(path, IDS) == ["####", "#?.#", "####"]


def test_groups_hide_and_move_their_layers(read_rows, tmp_path):
    rock = format_layer("Rock", "200000000000", 'offsety="16"')
    hidden = f'<group name="Old" visible="0">{format_layer("Fill", "2" * 12)}</group>'
    path = write_tmx(tmp_path / "a.tmx", f'{GROUND}<group name="Props" offsetx="16">{rock}</group>{hidden}')
    assert read_rows(path, IDS)[1] == "##.#"
    assert read_rows(path, IDS, keys='layers = ["Ground"]')[1] == "#..#"
    assert read_rows(path, IDS, keys='layers = ["Ground", "Fill"]')[1] == "####"
    assert read_rows(path, IDS, "--layer", "Ground", "--layer", "Props", keys='layers = "Fill"')[1] == "##.#"


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ('x="16" y="0" width="32" height="32"/>', [".^^.", ".^^.", "...."]),
        ('x="20" y="20" width="4" height="4"/>', ["....", ".^..", "...."]),
        ('x="56" y="40"><point/></object>', ["....", "....", "...^"]),
        ('x="16" y="48" width="16" height="32" gid="9"/>', ["....", ".^..", ".^.."]),
        ('x="32" y="0" width="48" height="16" rotation="90"/>', [".^..", ".^..", ".^.."]),
        ('x="0" y="2"><polygon points="0,0 50,50 0,50"/></object>', ["....", "^...", "^^.."]),
        ('x="8" y="8"><polyline points="0,0 48,0 48,32"/></object>', ["^^^^", "...^", "...^"]),
        ('x="0" y="0" width="64" height="48"><ellipse/></object>', [".^^.", "^^^^", ".^^."]),
        ('x="0" y="0" width="64" height="48" visible="0"/>', ["....", "....", "...."]),
    ],
)
def test_objects_cover_their_shapes(read_rows, tmp_path, shape, expected):
    objects = f'<objectgroup name="Traps"><object class="Lava" {shape}</objectgroup>'
    path = write_tmx(tmp_path / "a.tmx", format_layer("Ground", "1" * 12) + objects)
    assert read_rows(path, {".": [1], "^": ["Lava"]}) == expected
    assert read_rows(path, {".": [1], "^": ["Traps:*"]}) == expected


def test_objects_are_matched_by_field_then_name_then_class(read_rows, tmp_path):
    (tmp_path / "key.tx").write_text(
        '<template><object type="Item" width="16" height="16">'
        '<properties><property name="kind" value="key"/></properties></object></template>'
    )
    objects = (
        '<objectgroup><object template="../key.tx" name="Exit" x="0" y="0"/>'
        '<object type="Item" name="Exit" x="24" y="8"/><object type="Item" x="40" y="8"/>'
        '<object type="Player" x="0" y="16" width="48" height="32"/></objectgroup>'
    )
    path = write_tmx(tmp_path / "maps" / "a.tmx", format_layer("Ground", "1" * 12) + objects)
    symbols = {".": [1], "K": ["Item.kind=key"], "G": ["Exit"], "^": ["Item"], "S": ["Player"]}
    assert read_rows(path, symbols) == ["KG^.", "....", ".S.."]


def test_json_maps_read_like_xml(read_rows, tmp_path):
    (tmp_path / "cave.tsj").write_text(json.dumps({"name": "cave", "tiles": [{"id": 1, "type": "Rock"}]}))
    layers = [
        {"type": "tilelayer", "name": "Ground", "width": 3, "height": 1, "data": [1, 2 - 2**31, 1]},
        {"type": "tilelayer", "name": "Old", "width": 3, "height": 1, "data": [2, 2, 2], "visible": False},
        {
            "type": "group",
            "offsetx": 16,
            "layers": [{"type": "objectgroup", "objects": [{"name": "Exit", "x": 24}]}],
        },
    ]
    size = {"width": 3, "height": 1, "tilewidth": 16, "tileheight": 16}
    tile_sets = [{"firstgid": 1, "source": "cave.tsj"}]
    (tmp_path / "a.tmj").write_text(json.dumps({**size, "layers": layers, "tilesets": tile_sets}))
    assert read_rows(tmp_path / "a.tmj", {".": ["cave:0"], "#": ["Rock"], "G": ["Exit"]}) == [".#G"]


def test_a_tile_is_one_symbol_in_every_map_of_a_run(cli, tmp_path):
    def write(name, first, second, gids):
        tile_sets = (
            f'<tileset firstgid="1" source="{first}.tsx"/><tileset firstgid="5" source="{second}.tsx"/>'
        )
        write_tmx(tmp_path / f"{name}.tmx", tile_sets + format_layer("Ground", gids), 3, 1)

    write("a", "walls", "props", "125")
    write("b", "props", "walls", "561")
    write("c", "town", "props", "125")
    cli.run("convert", tmp_path, "--game", "generic", "-o", tmp_path / "all.json")
    levels = json.loads((tmp_path / "all.json").read_text())
    assert levels == [[["1", "2", "5"]], [["1", "2", "5"]], [["town:0", "town:1", "5"]]]


def test_an_inferred_game_reads_all_layers(cli, tmp_path):
    tiles = "".join(
        f'<tile id="{index}"><properties><property name="symbol" value="{symbol}"/></properties></tile>'
        for index, symbol in enumerate(".#SGK")
    )
    layers = format_layer("Ground", "35114") + format_layer("Rocks", "00200")
    path = write_tmx(tmp_path / "a.tmx", f'<tileset firstgid="1">{tiles}</tileset>{layers}', 5, 1)
    result = cli.run("play", path)
    assert "inferred the game maze" in result.stderr
    assert ",unwinnable," in result.stdout


def test_a_map_without_a_game_points_to_draft(cli):
    message = cli.error("play", KEEP)
    assert "levelscope draft" in message
    assert "mario" not in message


@pytest.mark.parametrize(
    "world",
    [
        {"maps": [{"fileName": "r0_0.tmx", "x": -32, "y": 0}, {"fileName": "r1_1.tmx", "x": 0, "y": 16}]},
        {"patterns": [{"regexp": r"r(\d+)_(\d+)\.tmx", "multiplierX": 32, "multiplierY": 16}]},
    ],
)
def test_a_tiled_world_is_one_level(cli, read_rows, tmp_path, world):
    directory = tmp_path / "world"
    write_tmx(directory / "r0_0.tmx", format_layer("Ground", "21"), 2, 1)
    write_tmx(directory / "r1_1.tmx", format_layer("Ground", "12"), 2, 1)
    (directory / "all.world").write_text(json.dumps(world))
    assert read_rows(directory, IDS, "--join-world") == ["#.##", "##.#"]
    assert cli.table("measure", directory, "--join-world").level.tolist() == ["all"]
    assert cli.table("measure", directory).level.tolist() == ["r0_0", "r1_1"]
    assert cli.table("measure", directory / "all.world").title.tolist() == ["r0_0", "r1_1"]


def test_join_world_needs_a_world(cli, examples):
    assert "--join-world needs an LDtk project" in cli.error("measure", examples, "--join-world")


def test_a_player_falls_through_the_space_between_rooms(cli, tmp_path):
    def make_room(x, y, values, entities=()):
        layer = {"__cWid": len(values), "__cHei": 1, "__gridSize": 16}
        instances = [{"__identifier": name, "px": [16 * column + 8, 8]} for name, column in entities]
        layers = [
            {**layer, "__identifier": "Things", "__type": "Entities", "entityInstances": instances},
            {**layer, "__identifier": "Walls", "__type": "IntGrid", "intGridCsv": values},
        ]
        return {"worldX": 16 * x, "worldY": 16 * y, "layerInstances": layers}

    rooms = [
        make_room(0, 0, [0] * 9, [("Player", 0), ("Exit", 8)]),
        make_room(0, 1, [1]),
        make_room(8, 1, [1]),
    ]
    (tmp_path / "a.ldtk").write_text(json.dumps({"jsonVersion": "1.5.3", "levels": rooms}))
    tiles = cli.run("draft", tmp_path / "a.ldtk").stdout.replace('view = "top"', 'view = "side"')
    (tmp_path / "a.toml").write_text(
        tiles + '[movement]\nmodel = "platformer"\njump_height = 1\njump_length = 2\n'
    )
    table = cli.table("play", tmp_path / "a.ldtk", "--game", tmp_path / "a.toml", "--join-world")
    assert table.verdict.tolist() == ["unwinnable"]


def test_ldtk_layers_may_have_different_grids(read_rows, tmp_path):
    def make_layer(name, size, values):
        cells = {"__cWid": 32 // size, "__cHei": 16 // size, "__gridSize": size, "intGridCsv": values}
        return {"__identifier": name, "__type": "IntGrid", **cells}

    layers = [make_layer("Walls", 16, [1, 0]), make_layer("Spikes", 8, [0] * 7 + [1])]
    (tmp_path / "a.ldtkl").write_text(json.dumps({"layerInstances": layers}))
    assert read_rows(tmp_path / "a.ldtkl", {".": [0], "#": [1]}) == ["#."]
    assert read_rows(tmp_path / "a.ldtkl", {".": [0], "#": [1], "^": ["Spikes:1"]}) == ["##..", "##.^"]


@pytest.mark.parametrize("is_old_node", [False, True])
def test_a_godot_scene_has_its_tiles_and_nodes(read_rows, tmp_path, is_old_node):
    cells = b"".join(
        struct.pack("<6h", column, row, 0, atlas_column, 0, flips)
        for column, row, atlas_column, flips in [(-1, 0, 1, 0), (0, 0, 0, 0), (1, 0, 0, 0), (1, 1, 1, 4096)]
    )
    data = (
        f"layer_0/tile_data = PackedInt32Array{struct.unpack('<12i', cells)}"
        if is_old_node
        else f'tile_map_data = PackedByteArray("{base64.b64encode(bytes(2) + cells).decode()}")'
    )
    (tmp_path / "tiles.tres").write_text(
        '[gd_resource type="TileSet" format=3]\n[sub_resource type="TileSetAtlasSource" id="a"]\n0:0/0 = 0\n'
        "1:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-4, -4, 4, -4, 4, 4)\n"
        '[resource]\ntile_size = Vector2i(8, 8)\nsources/0 = SubResource("a")\n'
    )
    (tmp_path / "levels").mkdir()
    (tmp_path / "levels" / "a.tscn").write_text(
        '[gd_scene format=4]\n[ext_resource type="TileSet" path="res://tiles.tres" id="1"]\n'
        '[ext_resource type="PackedScene" path="res://actors/player.tscn" id="2"]\n'
        '[node name="Level" type="Node2D"]\neditor_description = "Two\n[node] lines"\n'
        f'[node name="Map" type="TileMapLayer" parent="."]\ntile_set = ExtResource("1")\n{data}\n'
        '[node name="Actors" type="Node2D" parent="."]\nposition = Vector2(8, 0)\n'
        '[node name="Hero" parent="Actors" instance=ExtResource("2")]\nposition = Vector2(4, 4)\n'
    )
    symbols = {".": ["0:0,0"], "^": [-1], "#": ["collision"], "S": ["player"]}
    assert read_rows(tmp_path / "levels" / "a.tscn", symbols) == ["#.S", "^^#"]


def test_a_godot_3_scene_is_refused_by_name(cli, tmp_path):
    (tmp_path / "a.tscn").write_text('[node name="M" type="TileMap"]\ntile_data = PoolIntArray( 0, 0, 0 )\n')
    assert "Godot 3" in cli.error("measure", tmp_path / "a.tscn")


def test_an_ogmo_level_has_its_layers_from_the_top(read_rows, tmp_path):
    grid = {"gridCellWidth": 16, "gridCellHeight": 16, "gridCellsX": 3, "gridCellsY": 2}
    door = {"name": "door", "x": 32, "y": 0, "height": 32, "values": {"color": "red"}}
    layers = [
        {
            **grid,
            "name": "actors",
            "entities": [door, {"name": "hero", "x": 8, "y": 8, "originX": 8, "originY": 8}],
        },
        {**grid, "name": "props", "dataCoords": [[-1], [2, 1], [-1], [5, 5], [-1], [-1]]},
        {**grid, "name": "solids", "grid2D": [list("000"), list("111")]},
    ]
    (tmp_path / "a.json").write_text(json.dumps({"width": 48, "height": 32, "layers": layers}))
    symbols = {".": [0], "#": [1], "^": ["props:2,1"], "D": ["door.color=red"], "S": ["hero"]}
    assert read_rows(tmp_path / "a.json", symbols) == ["S^D", "##D"]


def test_an_rpg_maker_map_has_its_projects_passability(read_rows, tmp_path):
    grass, water, bridge, roof = 2816 + 7, 2048, 1, 2
    planes = [grass, water, water, grass, grass, 0, bridge, roof, 0, 0] + [0] * 20
    events = [None, {"name": "EV001", "x": 4, "y": 0, "pages": [{"list": [{"code": 201}]}]}]
    flags = [0] * 8192
    flags[water], flags[roof] = 0xF, 0x10
    files = {
        "Map002": {"width": 5, "height": 1, "tilesetId": 1, "data": planes, "events": events},
        "Tilesets": [None, {"flags": flags}],
        "System": {"startMapId": 2, "startX": 0, "startY": 0},
    }
    for name, content in files.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    symbols = {".": ["passable"], "#": ["impassable"], "S": ["Player"], "G": ["Transfer"]}
    assert read_rows(tmp_path / "Map002.json", symbols) == ["S.#.G"]
    assert read_rows(tmp_path / "Map002.json", {".": [2816], "#": [2048]}) == [".##.."]


def test_a_draft_groups_unnamed_tiles_by_colour(cli, tmp_path):
    colors = np.array([[[40, 90, 200], [50, 100, 220], [60, 170, 70], [130, 90, 40]]], "u1")
    Image.fromarray(colors.repeat(16, 0).repeat(16, 1)).save(tmp_path / "sheet.png")
    tile_set = '<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="sheet.png"/></tileset>'
    objects = (
        '<objectgroup><object type="start" x="8" y="8"/><object type="exit" x="56" y="8"/></objectgroup>'
    )
    layers = format_layer("Ground", "3123") + format_layer("Props", "0440")
    path = write_tmx(tmp_path / "a.tmx", tile_set + layers + objects, 4, 1)
    draft = cli.run("draft", path).stdout
    tiles = tomllib.loads(draft)["tiles"]
    assert (tiles["water"]["symbols"], tiles["water"]["roles"]) == ([1, 2], ["solid"])
    (tmp_path / "a.toml").write_text(enable_movement(draft))
    assert cli.table("play", path, "--game", tmp_path / "a.toml").verdict.tolist() == ["won"]
    assert (
        cli.table("play", path, "--game", tmp_path / "a.toml", "--layer", 1, "--layer", 3).verdict[0] != "won"
    )


def test_a_draft_takes_roles_from_a_vglc_legend(cli, tmp_path):
    legend = {"#": ["solid", "ground"], "-": ["passable", "empty"], "T": ["solidtop", "passable", "platform"]}
    (tmp_path / "legend.json").write_text(json.dumps({"tiles": legend}))
    (tmp_path / "Processed").mkdir()
    (tmp_path / "Processed" / "a.txt").write_text("-T-\n{-}\n###\n")
    game = tomllib.loads(cli.run("draft", tmp_path / "Processed").stdout)
    roles = {tile["symbols"]: tile["roles"] for tile in game["tiles"].values()}
    assert roles == {"#": ["solid"], "-": ["empty"], "T": ["platform"], "{": ["start"], "}": ["goal"]}
    assert game["view"] == "side"


def test_the_ldtk_platformer_is_won_from_its_draft(cli, data, tmp_path):
    project = data / "wild" / "ldtk" / "Typical_2D_platformer_example.ldtk"
    (tmp_path / "a.toml").write_text(enable_movement(cli.run("draft", project).stdout))
    table = cli.table("play", project, "--game", tmp_path / "a.toml")
    assert table.title.tolist()[1:3] == ["Top", "Bottom"]
    assert table.verdict.tolist() == ["won", "undecided", "undecided", "undecided"]


def test_the_tutorial_runs_as_written(cli, tmp_path):
    page = (ROOT / "docs" / "tutorials" / "editor-maps.md").read_text()
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    game = tmp_path / "keep.toml"
    for command in re.findall(r"^levelscope (.*)", page, flags=re.MULTILINE):
        subprocess.run(f"'{cli.path}' {command}", shell=True, cwd=tmp_path, check=True, capture_output=True)
        if command.startswith("draft"):
            game.write_text(enable_movement(game.read_text()))
    for block in re.findall(r"```toml\n(.*?)```", page, flags=re.DOTALL):
        assert [line for line in block.splitlines() if line not in game.read_text()] == []
    assert ",won," not in (tmp_path / "rooms.csv").read_text()
    assert ",won," in (tmp_path / "world.csv").read_text()

    project = json.loads(KEEP.read_text())
    cellar, vault = (level["layerInstances"][0]["entityInstances"] for level in project["levels"][1:])
    vault.append(cellar.pop(0) | {"px": [32, 32]})
    (tmp_path / "moved.ldtk").write_text(json.dumps(project))
    cli.run("check", tmp_path / "moved.ldtk", "--game", game, "--join-world", "--require", "won", status=1)
