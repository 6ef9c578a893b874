"""Image encoders: on small ONNX models built here, and against PyTorch where that is installed."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from PIL import Image

SIDE = 24
MEAN, STD = [0.48, 0.46, 0.41], [0.27, 0.26, 0.28]
CLIP_LIKE = {
    "size": {"shortest_edge": 28},
    "crop_size": SIDE,
    "resample": 3,
    "image_mean": MEAN,
    "image_std": STD,
}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LEVELSCOPE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def rooms(tmp_path):
    """Eleven levels, each with a screenshot beside it. Their sizes make the encoder shrink and enlarge."""
    random = np.random.default_rng(0)
    (tmp_path / "rooms").mkdir()
    (tmp_path / "shots").mkdir()
    for index in range(11):
        (tmp_path / "rooms" / f"{index:02}.txt").write_text(
            "WWWWWWWWWWWW\n" + "F" * index + "B" * (12 - index) + "\n"
        )
        pixels = random.integers(0, 256, (14 + 7 * index, 20 + 4 * index, 3 + index % 2), dtype=np.uint8)
        Image.fromarray(pixels).save(tmp_path / "shots" / f"{index:02}.png")
    return tmp_path / "rooms", "--game", "zelda", "--images", tmp_path / "shots"


def write_model(directory, steps=CLIP_LIKE, batch="batch", gain=1.0, shape=(0, -1)):
    """A model whose vector is its input times `gain`, so that the preprocessing shows."""
    constants = [
        numpy_helper.from_array(np.array(shape), "shape"),
        numpy_helper.from_array(np.float32(gain), "gain"),
    ]
    graph = helper.make_graph(
        [
            helper.make_node("Reshape", ["pixels", "shape"], ["flat"]),
            helper.make_node("Mul", ["flat", "gain"], ["out"]),
        ],
        "encoder",
        [helper.make_tensor_value_info("pixels", TensorProto.FLOAT, [batch, 3, SIDE, SIDE])],
        [helper.make_tensor_value_info("out", TensorProto.FLOAT, None)],
        constants,
    )
    directory.mkdir(parents=True, exist_ok=True)
    onnx.save(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]),
        directory / "model.onnx",
    )
    (directory / "preprocessor_config.json").write_text(json.dumps(steps))
    return directory


def vectors(cli, *arguments):
    return cli.table("model", "embed", *arguments).iloc[:, 2:].to_numpy()


def pillow_input(file, resample):
    image = Image.open(file).convert("RGB")
    width, height = (side * 28 // min(image.size) for side in image.size)
    left, top = (width - SIDE) // 2, (height - SIDE) // 2
    image = image.resize((width, image.height), resample)  # Pillow 13 may otherwise do the columns first.
    cropped = image.resize((width, height), resample).crop((left, top, left + SIDE, top + SIDE))
    return ((np.asarray(cropped) / 255 - MEAN) / STD).transpose(2, 0, 1).ravel()


@pytest.mark.parametrize(("resample", "batch"), [(1, 1), (2, 4), (3, "batch")])
def test_preprocessing_is_pillows_at_any_batch_size(cli, rooms, tmp_path, resample, batch):
    model = write_model(tmp_path / "model", CLIP_LIKE | {"resample": resample}, batch)
    expected = [pillow_input(file, resample) for file in sorted(rooms[-1].iterdir())]
    np.testing.assert_allclose(vectors(cli, *rooms, "--model", model), expected, atol=1e-6)


def test_tokens_and_feature_maps_become_one_vector(cli, rooms, tmp_path):
    maps = vectors(cli, *rooms, "--model", write_model(tmp_path / "flat")).reshape(11, 3, -1)
    tokens = write_model(tmp_path / "tokens", shape=(0, 3, -1))
    np.testing.assert_array_equal(vectors(cli, *rooms, "--model", tokens), maps[:, 0])
    pooled = vectors(cli, *rooms, "--model", write_model(tmp_path / "maps", shape=(0, 0, 0, 0)))
    np.testing.assert_allclose(pooled, maps.mean(axis=2), atol=1e-6)


def test_a_fetched_name_is_a_metric_of_every_command(cli, rooms, cache, tmp_path):
    assert "levelscope model fetch clip" in cli.error("similar", *rooms, "--metric", "clip")
    write_model(cache / "models-1" / "clip")
    assert cli.table("model", "list").set_index("name")["fetched"]["clip"] == "yes"
    unit = vectors(cli, *rooms, "--model", "clip")
    unit /= np.linalg.norm(unit, axis=1, keepdims=True)
    matrix = cli.table("similar", *rooms, "--metric", "clip")["similarity"].to_numpy().reshape(11, 11)
    np.testing.assert_allclose(matrix, unit @ unit.T, atol=1e-9)
    assert (matrix.diagonal() == 1).all()
    assert len(cli.table("compare", *rooms, "--metric", "clip")) == 1
    assert len(cli.table("study", "select", *rooms, "--metric", "clip", "--greyscale", "-n", 4)) == 4
    (tmp_path / "one.csv").write_text("reference,chosen,other\n00,01,02\n")
    assert (
        cli.table("study", "score", tmp_path / "one.csv", "--levels", *rooms, "--metrics", "clip")["mse"][0]
        > 0
    )


def test_the_report_names_an_encoder_without_its_path(cli, rooms, tmp_path):
    cli.run(
        "report", *rooms, "--similarity", f"{write_model(tmp_path / 'mine')}/", "-o", tmp_path / "report.html"
    )
    page = (tmp_path / "report.html").read_text()
    assert '"similarity":"mine"' in page
    assert str(tmp_path) not in page


def test_colour_patterns_are_shown_whole(cli, rooms, tmp_path):
    patterns = vectors(cli, *rooms[:3], "--model", write_model(tmp_path / "model"))
    assert len(np.unique(patterns, axis=0)) == 11


def test_embeddings_are_cached_by_content_and_model(cli, rooms, cache, tmp_path, monkeypatch):
    model = write_model(tmp_path / "model")
    first = vectors(cli, *rooms, "--model", model)
    next(cache.rglob("*.npy")).write_bytes(b"damaged")
    np.testing.assert_array_equal(vectors(cli, *rooms, "--model", model), first)

    with monkeypatch.context() as without_runtime:
        without_runtime.setenv("LEVELSCOPE_ONNXRUNTIME", str(tmp_path / "absent.so"))
        shutil.copy(rooms[-1] / "01.png", rooms[-1] / "00.png")
        assert (vectors(cli, *rooms, "--model", model)[0] == first[1]).all()
        write_model(model, gain=2)
        assert "pip install onnxruntime" in cli.error("model", "embed", *rooms, "--model", model)
    np.testing.assert_array_equal(vectors(cli, *rooms, "--model", model)[1:], 2 * first[1:])


def test_a_bad_model_is_named_with_the_cause(cli, rooms, tmp_path):
    model = write_model(tmp_path / "model", CLIP_LIKE | {"crop_size": 20})
    assert "batch x 3 x 20 x 20" in cli.error("similar", *rooms, "--metric", model)
    (model / "model.onnx").write_text("not a model")
    assert "model.onnx: it cannot be run" in cli.error("similar", *rooms, "--metric", model)
    assert "preprocessor_config.json" in cli.error("similar", *rooms, "--metric", tmp_path / "absent")


@pytest.mark.parametrize("is_vertical", [False, True])
def test_every_pixel_of_a_long_screenshot_counts(cli, rooms, tmp_path, is_vertical):
    for index in range(11):
        pixels = np.zeros((16, 200, 3), dtype=np.uint8)
        pixels[-(index % 2), min(20 * index, 199)] = 25 * index
        Image.fromarray(pixels.swapaxes(0, 1) if is_vertical else pixels).save(rooms[-1] / f"{index:02}.png")
    embeddings = vectors(cli, *rooms, "--model", write_model(tmp_path / "model"))
    assert (embeddings[1:] != embeddings[0]).any(axis=1).all()


def test_preprocessing_equals_that_of_transformers(cli, rooms, torch_python, tmp_path):
    geometry = {"size": 28, "crop_size": SIDE}
    configs = {
        name: {"image_processor_type": f"{name}ImageProcessor"} | settings
        for names, settings in [
            ("Bit ChineseCLIP CLIP DeiT Levit MobileNetV1 MobileNetV2 MobileViT PoolFormer", geometry),
            ("Beit Blip ConvNext EfficientNet Pvt Segformer ViT", {"size": SIDE}),
            ("Siglip", {"size": {"height": SIDE, "width": SIDE}}),
        ]
        for name in names.split()
    }
    script = (
        "import json, pathlib, sys, numpy, transformers, PIL.Image\n"
        "images = [PIL.Image.open(file).convert('RGB') for file in sorted(pathlib.Path('shots').iterdir())]\n"
        "for name, config in json.loads(sys.argv[1]).items():\n"
        "    processor = getattr(transformers, name + 'ImageProcessorPil').from_dict(config)\n"
        "    numpy.save(name, processor(images, return_tensors='np').pixel_values)"
    )
    subprocess.run([torch_python, "-c", script, json.dumps(configs)], cwd=tmp_path, check=True)
    for name, config in configs.items():
        actual = vectors(cli, *rooms, "--model", write_model(tmp_path / name, config))
        np.testing.assert_allclose(
            actual, np.load(tmp_path / f"{name}.npy").reshape(11, -1), atol=1e-5, err_msg=name
        )


def test_fetch_imports_nothing_from_the_working_directory(cli, tmp_path):
    for module in ("random", "json", "linecache", "transformers"):
        (tmp_path / f"{module}.py").write_text("open('executed', 'w')\n")
    cli.error("model", "fetch", tmp_path, "--python", sys.executable, "-o", "model", cwd=tmp_path)
    assert not (tmp_path / "executed").exists()


def test_a_failed_fetch_leaves_nothing(cli, tmp_path):
    (tmp_path / "empty").mkdir()
    fetch = (
        "model",
        "fetch",
        tmp_path / "empty",
        "--python",
        sys.executable,
        "-o",
        tmp_path / "models" / "new",
    )
    assert "could not be fetched" in cli.error(*fetch)
    assert {path.name for path in tmp_path.iterdir()} == {"empty"}


def test_a_model_that_lacks_weights_is_not_exported(cli, torch_python, tmp_path):
    script = (
        "from transformers import ViTConfig, ViTImageProcessor, ViTModel\n"
        "config = ViTConfig(hidden_size=12, intermediate_size=12, num_hidden_layers=1)\n"
        "ViTModel(config).save_pretrained('.')\n"
        "ViTImageProcessor().save_pretrained('.')\n"
        "config.num_hidden_layers = 2\n"
        "config.save_pretrained('.')"
    )
    subprocess.run([torch_python, "-c", script], cwd=tmp_path, check=True)
    fetch = ("model", "fetch", tmp_path, "--python", torch_python, "-o", tmp_path / "exported")
    assert "lack the weights" in cli.error(*fetch)


@pytest.mark.parametrize("model", ["dinov2", "clip", "dreamsim"])
def test_an_export_agrees_with_pytorch(cli, data, torch_python, tmp_path, model):
    """torch_reference.py exports the model and embeds the same screenshots with its publisher's code."""
    levels, shots = data / "berns2024" / "tiles" / "loz", data / "berns2024" / "images" / "loz-img"
    few = sorted(levels.iterdir())[::4]
    images = [shots / f"{level.stem}.png" for level in few]
    script = Path(__file__).with_name("torch_reference.py")
    subprocess.run([torch_python, script, model, cli.path, tmp_path, *images], check=True)
    ours = vectors(cli, *few, "--game", "zelda", "--images", shots, "--model", tmp_path / "exported")
    theirs = np.load(tmp_path / "reference.npy")
    cosines = (ours * theirs).sum(axis=1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
    print(f"{model}: the lowest cosine is {cosines.min():.8f}")
    assert cosines.min() > 0.9999
