"""Rotates a language model's weights and activations as QuaRot does, and measures what that does to 4-bit error.

    pip install ".[torch]" transformers
    python python/examples/quarot.py [MODEL]

MODEL is the name or folder of a model with Llama's layout. The method is that of "QuaRot: Outlier-Free 4-Bit Inference
in Rotated LLMs" (Ashkboos and others, 2024). A few of a model's channels are far larger than the rest, and rounding to
16 levels then wipes the rest out. A Hadamard rotation spreads them over all channels, and the next weights undo it.
"""

import copy
import sys
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForCausalLM, AutoTokenizer

from clkit import Rotation
from clkit.torch import fwht

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXT = (
    "The ferry leaves the harbour at seven in the morning and reaches the island an hour later. Most of the passengers"
    " are on their way to work, and they spend the crossing with a cup of coffee and a newspaper. In summer the boat"
    " is full of visitors, who stand on the deck and take pictures of the lighthouse."
)


def rotate(model: Any) -> None:
    """Changes the weights in place, and leaves what the model computes as it was."""
    stream = Rotation(model.config.hidden_size, seed=0)
    hidden = Rotation(model.config.intermediate_size, seed=1)

    # The two may share their weights, and only the head takes in a norm's gains.
    model.lm_head.weight = nn.Parameter(model.lm_head.weight.clone())
    model.model.embed_tokens.weight.copy_(stream(model.model.embed_tokens.weight))
    read_rotated(stream, model.model.norm, [model.lm_head])

    for layer in model.model.layers:
        attention, mlp = layer.self_attn, layer.mlp
        read_rotated(stream, layer.input_layernorm, [attention.q_proj, attention.k_proj, attention.v_proj])
        read_rotated(stream, layer.post_attention_layernorm, [mlp.gate_proj, mlp.up_proj])
        write_rotated(stream, attention.o_proj)
        write_rotated(stream, mlp.down_proj)

        # Attention mixes each head's values linearly, so their rotation can be undone after it.
        write_rotated(lambda values: fwht(values, scale="ortho", block=attention.head_dim), attention.v_proj)  # noqa: B023
        attention.o_proj.weight.copy_(fwht(attention.o_proj.weight, scale="ortho", block=attention.head_dim))

        # No rotation passes through the activation function, so this one is done as the model runs.
        mlp.down_proj.weight.copy_(hidden(mlp.down_proj.weight))
        mlp.down_proj.register_forward_pre_hook(lambda _, inputs: hidden(inputs[0]))


def read_rotated(rotation: Rotation, norm: Any, readers: list[nn.Linear]) -> None:
    """An RMS norm commutes with a rotation once its gains have moved into the layers that read it."""
    for reader in readers:
        reader.weight.copy_(rotation(reader.weight * norm.weight))
    norm.weight.fill_(1)


def write_rotated(rotation: Callable[[Tensor], Tensor], writer: nn.Linear) -> None:
    writer.weight.copy_(rotation(writer.weight.T).T)
    if writer.bias is not None:
        writer.bias.copy_(rotation(writer.bias))


def to_four_bits(values: Tensor) -> Tensor:
    """Rounds each row to 16 evenly spaced levels, from its least value to its greatest."""
    least, greatest = values.aminmax(dim=-1, keepdim=True)
    step = ((greatest - least) / 15).clamp(min=1e-12)
    return ((values - least) / step).round() * step + least


def quantised(model: Any) -> Any:
    """A copy whose layers round their weights and their inputs."""
    model = copy.deepcopy(model)
    for module in model.model.layers.modules():
        if isinstance(module, nn.Linear):
            module.weight.copy_(to_four_bits(module.weight))
            module.register_forward_pre_hook(lambda _, inputs: to_four_bits(inputs[0]))
    return model


def divergence(logits: Tensor, reference: Tensor) -> float:
    """How far the predictions of the next token are from the reference's, in nats a token."""
    ours, theirs = logits.log_softmax(-1), reference.log_softmax(-1)
    return float((theirs.exp() * (theirs - ours)).sum(-1).mean())


def main(name: str = DEFAULT_MODEL) -> None:
    torch.set_grad_enabled(False)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model: Any = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32).to(device)
    tokens = AutoTokenizer.from_pretrained(name)(TEXT, return_tensors="pt").input_ids.to(device)

    original = model(tokens).logits
    before = divergence(quantised(model)(tokens).logits, original)
    rotate(model)
    change = float((model(tokens).logits - original).norm() / original.norm())
    after = divergence(quantised(model)(tokens).logits, original)

    print(f"Relative change in the logits from rotating: {change:.1e}")
    print(f"Divergence at 4 bits, not rotated: {before:.2f}")
    print(f"Divergence at 4 bits, rotated: {after:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
