"""The pretrained encoder: fetching it, and keeping it in the user's cache as CTranslate2 reads it."""

import hashlib
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.compiling.machine_code import cache_folder
from indexer.errors import InputError

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
"""The only one that is used: another's cosines lie on another scale, and would accuse by chance."""
DIMENSIONS = 384

_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
_LAYERS, _HEADS, _EPSILON = 12, 12, 1e-12
# One tensor tells the model, however its file was saved again.
_KNOWN_TENSOR = "encoder.layer.11.output.dense.weight"
_KNOWN_CHECKSUM = "25667532c2299e0cc5eba1b6215201c49aa020597f3449076335f0ed81119b10"
_LAYOUT = 1  # raise it when `_spec_of` changes


def converted_model(folder: str | os.PathLike[str] | None, may_download: bool) -> Path:
    """The folder of the 8-bit model. On first use it is made from `folder`, or else from a download."""
    if folder is not None:
        _require_known(Path(folder))
    cache = cache_folder()
    final = cache / f"encoder-{_KNOWN_CHECKSUM[:16]}-{_LAYOUT}"
    if final.is_dir():
        return final
    if folder is None and not may_download:
        raise InputError("The translation model is not on this machine. Run `trunglap index --translated`.")
    source = _downloaded() if folder is None else Path(folder)
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            (draft := Path(scratch) / final.name).mkdir()
            _spec_of(source).save(str(draft))
            shutil.copyfile(source / TOKENIZER, draft / TOKENIZER)
            draft.rename(final)
    except OSError as error:
        if not final.is_dir():  # or else another process was quicker
            raise InputError(
                f"Cannot keep the translation model in {cache}: {error.strerror}. "
                "Set XDG_CACHE_HOME to a folder that you may write to, with 130 MB free."
            ) from error
    return final


def _downloaded() -> Path:
    from huggingface_hub import hf_hub_download

    try:
        files = [hf_hub_download(MODEL, name, revision=_REVISION) for name in (TOKENIZER, _WEIGHTS)]
    except Exception as error:  # the hub's client passes on those of whichever HTTP library it has
        cause = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        raise InputError(
            f"Cannot download {MODEL}: {cause}. Try again, or give --translation-model a folder "
            f"with its {_WEIGHTS} and {TOKENIZER}."
        ) from error
    return Path(files[0]).parent


def _require_known(folder: Path) -> None:
    from safetensors import SafetensorError, safe_open

    fix = f"Give --translation-model a folder with the {_WEIGHTS} and {TOKENIZER} of {MODEL}."
    for name in (_WEIGHTS, TOKENIZER):
        if not os.path.isfile(folder / name):  # noqa: PTH113, as Path raises in a folder that may not be read
            raise InputError(f"There is no {folder / name}. {fix}")
    try:
        with safe_open(folder / _WEIGHTS, "numpy") as weights:
            checksum = hashlib.sha256(weights.get_tensor(_KNOWN_TENSOR).tobytes()).hexdigest()
    except (SafetensorError, OSError, TypeError):
        checksum = None
    if checksum != _KNOWN_CHECKSUM:
        raise InputError(f"{folder / _WEIGHTS} is damaged, or is another model. {fix}")


def _spec_of(folder: Path) -> Any:
    """BERT's weights under CTranslate2's names. Its own converter would need torch and transformers."""
    from ctranslate2 import specs
    from safetensors.numpy import load_file

    weights: dict[str, NDArray[np.float32]] = load_file(folder / _WEIGHTS)

    def fill(part: Any, *names: str, fields: tuple[str, str] = ("weight", "bias")) -> None:
        for field, ending in zip(fields, ("weight", "bias"), strict=True):
            setattr(part, field, np.concatenate([weights.pop(f"{name}.{ending}") for name in names]))

    norm = ("gamma", "beta")
    encoder = specs.TransformerEncoderSpec(
        _LAYERS,
        _HEADS,
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    words = len(weights["embeddings.word_embeddings.weight"])
    encoder.embeddings[0].weight = weights.pop("embeddings.word_embeddings.weight")
    encoder.embeddings[1].weight = weights.pop("embeddings.token_type_embeddings.weight")
    encoder.position_encodings.encodings = weights.pop("embeddings.position_embeddings.weight")
    fill(encoder.layernorm_embedding, "embeddings.LayerNorm", fields=norm)
    for number, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{number}", layer.self_attention
        fill(attention.linear[0], *(f"{name}.attention.self.{one}" for one in ("query", "key", "value")))
        fill(attention.linear[1], f"{name}.attention.output.dense")
        fill(attention.layer_norm, f"{name}.attention.output.LayerNorm", fields=norm)
        fill(layer.ffn.linear_0, f"{name}.intermediate.dense")
        fill(layer.ffn.linear_1, f"{name}.output.dense")
        fill(layer.ffn.layer_norm, f"{name}.output.LayerNorm", fields=norm)
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = _EPSILON
    spec.register_vocabulary([str(id) for id in range(words)])  # it is given ids, never tokens
    spec.validate()
    spec.optimize(quantization="int8")
    return spec
