"""Sets up llama.cpp's server and a small chat model for `make test-model`, once, inside the virtual environment."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FOLDER = Path(sys.prefix) / "real-model"
SERVER = FOLDER / "llama" / "bin" / "llama-server"
WEIGHTS = FOLDER / "smollm2-135m-instruct.gguf"

_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


def main() -> None:
    if not SERVER.exists():
        install_server()
    if not WEIGHTS.exists():
        from huggingface_hub import snapshot_download

        with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
            snapshot_download(MODEL, allow_patterns=_FILES, local_dir=scratch)
            convert(Path(scratch), Path(scratch, WEIGHTS.name))
            Path(scratch, WEIGHTS.name).replace(WEIGHTS)


def install_server() -> None:
    micromamba = shutil.which("micromamba")
    if not micromamba:
        sys.exit("`make test-model` installs llama.cpp with micromamba, which is not on the PATH. Install it first.")
    command = [micromamba, "create", "--yes", "--quiet", "--prefix", str(SERVER.parents[1])]
    subprocess.run([*command, "--channel", "conda-forge", "llama.cpp=*=cpu*"], check=True)


def convert(source: Path, target: Path) -> None:
    """Writes a Llama-shaped model in safetensors as GGUF."""
    import gguf

    config = _read(source / "config.json")
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    _add_tokenizer(writer, source, config)
    _add_weights(writer, source, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer: Any, source: Path, config: dict[str, Any]) -> None:
    from gguf import TokenType

    tokenizer = _read(source / "tokenizer.json")
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([TokenType.CONTROL if token in special else TokenType.NORMAL for token in tokens])
    writer.add_token_merges(merges)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_read(source / "tokenizer_config.json")["chat_template"])


def _add_weights(writer: Any, source: Path, config: dict[str, Any]) -> None:
    import gguf
    import numpy
    import safetensors

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    quantised = gguf.GGMLQuantizationType.Q8_0
    tensors = safetensors.deserialize((source / "model.safetensors").read_bytes())  # type: ignore[no-untyped-call]
    for name, tensor in tensors:
        # A bfloat16 is the upper half of a float32.
        halves = numpy.frombuffer(tensor["data"], numpy.uint16)
        weights = (halves.astype(numpy.uint32) << 16).view(numpy.float32).reshape(tensor["shape"])
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring dimensions of a head, where Transformers rotates its two halves.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        renamed = names.get_name(name, try_suffixes=(".weight",))
        if weights.ndim == 1:
            writer.add_tensor(renamed, weights)
        else:
            writer.add_tensor(renamed, gguf.quantize(weights, quantised), raw_dtype=quantised)


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())


if __name__ == "__main__":
    main()
