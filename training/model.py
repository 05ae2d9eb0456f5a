"""The page model in floats, rounded as src/ops/page/ rounds it, and its export as integers."""

import io
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

# Six products of the two fit 16 bits, which saves a CPU a quarter of its instructions.
HIGHEST_ACTIVATION = 127
HIGHEST_WEIGHT = 42
# Steps of an activation for each standard deviation, at the start.
_ACTIVATION_SCALE = 21
# An output byte is 128 and so many times the logarithm of the odds.
LOGIT_SCALE = 12
# A layer's sums are multiplied by a whole number and shifted down by this.
_SCALE_BITS = 22
# Pages are padded to a multiple of the coarsest cell.
COARSEST_CELL = 64
FEATURE_CHANNELS = 8
# The running statistics of a norm are those of about the last 100 batches.
_NORM_MOMENTUM = 0.01


@dataclass
class Plan:
    channels: int
    # 1 or 3 keeps the size, and 2 halves it.
    side: int
    source: str
    # A layer of half the size, which is added pixel by pixel.
    coarse: str | None = None


# A U-Net. The names tell how many pixels of the page a cell is wide. "ink" gives a cell's four pixels.
# "gate" tells for each quarter of a cell whether it has ink. The later layers run only where it may.
LAYERS = {
    "down4": Plan(16, 2, "features"),
    "seen4": Plan(16, 3, "down4"),
    "down8": Plan(32, 2, "seen4"),
    "seen8": Plan(32, 3, "down8"),
    "down16": Plan(48, 2, "seen8"),
    "seen16": Plan(48, 3, "down16"),
    "down32": Plan(64, 2, "seen16"),
    "seen32": Plan(64, 3, "down32"),
    "down64": Plan(64, 2, "seen32"),
    "seen64": Plan(64, 3, "down64"),
    "known64": Plan(64, 3, "seen64"),
    "up32": Plan(64, 1, "seen32", "known64"),
    "known32": Plan(64, 3, "up32"),
    "up16": Plan(48, 1, "seen16", "known32"),
    "known16": Plan(48, 3, "up16"),
    "up8": Plan(32, 1, "seen8", "known16"),
    "known8": Plan(32, 3, "up8"),
    "ground": Plan(4, 3, "known8"),
    "gate": Plan(4, 1, "known8"),
    "up4": Plan(16, 1, "seen4", "known8"),
    "known4": Plan(16, 3, "up4"),
    "known2": Plan(8, 3, "features", "known4"),
    "ink": Plan(4, 3, "known2"),
}
_OUTPUTS = ("ground", "gate", "ink")


def features(rgb: Tensor) -> Tensor:
    """Of whole numbers up to 255, exactly as page_features.cl has them. That file explains them."""
    red, green, blue = rgb.split(1, 1)
    grey = functional.pixel_unshuffle(((red + 2 * green + blue + 2) / 4).floor(), 2)
    mean = (grey.mean(1, keepdim=True) + 0.5).floor()
    extremes = functional.max_pool2d(functional.max_pool2d(torch.cat([mean, -mean], 1), 4), 3, 1, 1)
    high, low = extremes[:, :1], -extremes[:, 1:]
    gain = 5120 // (high - low + 6 + high // 16)
    contrast = 127 * (high - low) // (high - low + 16 + high // 8)
    smooth = functional.interpolate(
        torch.cat([2 * (high + low), gain], 1), scale_factor=4, mode="bilinear"
    ).floor()
    relative = 64 + (((4 * grey - smooth[:, :1]) * smooth[:, 1:] + 128) / 256).floor()
    chroma = 64 + (functional.avg_pool2d(torch.cat([red - green, blue - green], 1), 2) / 2).floor()
    planes = [relative, (mean / 2).floor(), chroma, functional.interpolate(contrast, scale_factor=4)]
    return torch.cat(planes, 1).clamp(0, HIGHEST_ACTIVATION)


def rounded(exact: Tensor) -> Tensor:
    """Gradients pass as if nothing were rounded."""
    return exact.detach().round() + (exact - exact.detach())


class Layer(nn.Module):
    def __init__(self, plan: Plan, inputs: int, coarse_inputs: int, is_output: bool) -> None:
        super().__init__()
        self.plan, self.inputs, self.coarse_inputs, self.is_output = plan, inputs, coarse_inputs, is_output
        count = inputs * plan.side**2 + coarse_inputs
        self.weight = nn.Parameter(torch.randn(plan.channels, count) / count**0.5)
        self.norm = nn.BatchNorm2d(plan.channels)

    def whole_weights(self) -> tuple[Tensor, Tensor]:
        """Rounded, and what 1 stands for in each output channel."""
        step = self.weight.detach().abs().amax(1, keepdim=True) / HIGHEST_WEIGHT
        return rounded(self.weight / step), step

    def sums(self, source: Tensor, coarse: Tensor | None) -> Tensor:
        whole, step = self.whole_weights()
        weights, side = (whole * step).to(source.dtype), self.plan.side
        own = weights[:, self.coarse_inputs :].reshape(-1, side, side, self.inputs).permute(0, 3, 1, 2)
        sums = functional.conv2d(source, own, stride=2 if side == 2 else 1, padding=side // 3)
        if coarse is not None:
            added = functional.conv2d(coarse, weights[:, : self.coarse_inputs, None, None])
            # The gradient of interpolate() compiles to atomic sums.
            sums = sums + added[:, :, :, None, :, None].expand(-1, -1, -1, 2, -1, 2).reshape(sums.shape)
        return sums

    def statistics(self, sums: Tensor, frozen: Tensor | None) -> tuple[Tensor, Tensor]:
        """The mean and variance of the batch, or the running ones if `frozen` is 1 or absent."""
        norm = self.norm
        if frozen is None:
            return norm.running_mean, norm.running_var
        mean = sums.mean((0, 2, 3))
        variance = (sums.square().mean((0, 2, 3)) - mean.square()).clamp(min=0)
        chosen = []
        for own, running in ((mean, norm.running_mean), (variance, norm.running_var)):
            moved = running.lerp(own.detach(), _NORM_MOMENTUM * (1 - frozen))
            running.copy_(moved)
            chosen.append(own.lerp(moved, frozen))
        return chosen[0], chosen[1]

    def forward(self, source: Tensor, coarse: Tensor | None, frozen: Tensor | None = None) -> Tensor:
        norm, scale = self.norm, 3 if self.is_output else _ACTIVATION_SCALE
        sums = self.sums(source, coarse).float()
        mean, variance = self.statistics(sums, frozen)
        gain = scale * norm.weight * (variance + norm.eps).rsqrt()
        values = sums * gain[:, None, None] + (scale * norm.bias - mean * gain)[:, None, None]
        if self.is_output:
            return values
        return rounded(functional.hardtanh(values, 0, HIGHEST_ACTIVATION)).to(source.dtype)

    def range_of_bytes(self) -> tuple[int, float, int]:
        """What the norm's 1 and its 0 become in a byte, and the highest byte."""
        return (3 * LOGIT_SCALE, 128, 255) if self.is_output else (_ACTIVATION_SCALE, 0.5, HIGHEST_ACTIVATION)

    def words(self) -> bytes:
        """A bias, a limit and a factor for each output, then the weights, as model_layer.cl has it."""
        whole, step = (tensor.detach().double().cpu().numpy() for tensor in self.whole_weights())
        norm = {name: value.double().cpu().numpy() for name, value in self.norm.state_dict().items()}
        scale, zero, highest = self.range_of_bytes()
        gain = scale * norm["weight"] / np.sqrt(norm["running_var"] + self.norm.eps)
        offset = scale * norm["bias"] - gain * norm["running_mean"] + zero
        factor = np.maximum(np.round(np.abs(gain) * step[:, 0] * 2**_SCALE_BITS), 1)
        limit = (((highest + 1) << _SCALE_BITS) - 1) // factor
        header = np.stack([np.round(offset * 2**_SCALE_BITS / factor), limit, factor], 1).astype("<i4")
        weights = np.round(whole * np.sign(gain)[:, None]).astype(np.int8)
        outputs, side = self.plan.channels, self.plan.side
        own = weights[:, self.coarse_inputs :].reshape(outputs, side * side, -1, 4).transpose(2, 1, 0, 3)
        coarse = weights[:, : self.coarse_inputs].reshape(outputs, -1, 4).transpose(1, 0, 2)
        return bytes(header.tobytes() + own.tobytes() + coarse.tobytes())

    @torch.no_grad()
    def read_words(self, file: BinaryIO) -> None:
        """Undoes words(). The norm gets a mean of 0 and a variance of 1."""
        outputs, taps = self.plan.channels, self.plan.side**2
        bias, _, factor = np.frombuffer(file.read(12 * outputs), "<i4").reshape(outputs, 3).T
        own = np.frombuffer(file.read(outputs * taps * self.inputs), np.int8).reshape(-1, taps, outputs, 4)
        coarse = np.frombuffer(file.read(outputs * self.coarse_inputs), np.int8).reshape(-1, outputs, 4)
        parts = (coarse.transpose(1, 0, 2), own.transpose(2, 1, 0, 3))
        whole = np.hstack([part.reshape(outputs, -1) for part in parts]).astype(float)
        length, unit = np.linalg.norm(whole, axis=1), factor / 2**_SCALE_BITS
        scale, zero, _ = self.range_of_bytes()
        self.weight.copy_(torch.from_numpy(whole / length[:, None]))
        self.norm.reset_running_stats()
        self.norm.weight.copy_(torch.from_numpy(unit * length * np.sqrt(1 + self.norm.eps) / scale))
        self.norm.bias.copy_(torch.from_numpy((bias * unit - zero) / scale))

    @torch.no_grad()
    def adopt_statistics(self, source: Tensor, coarse: Tensor | None) -> None:
        """Gives the norm the mean and variance of these inputs, and leaves the results as they are."""
        norm = self.norm
        variance, mean = torch.var_mean(self.sums(source, coarse), (0, 2, 3))
        gain = norm.weight / (norm.running_var + norm.eps).sqrt()
        norm.bias += gain * (mean - norm.running_mean)
        norm.weight.copy_(gain * (variance + norm.eps).sqrt())
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(variance)


class PageModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        channels = {None: 0, "features": FEATURE_CHANNELS} | {
            name: plan.channels for name, plan in LAYERS.items()
        }
        self.layers = nn.ModuleDict(
            {
                name: Layer(plan, channels[plan.source], channels[plan.coarse], name in _OUTPUTS)
                for name, plan in LAYERS.items()
            }
        )

    def forward(
        self, rgb: Tensor, precision: torch.dtype = torch.float32, frozen: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        """The logarithms of the odds of ink in each pixel, of ink in 4 by 4, and of each ground in 8 by 8.

        Training passes `frozen` as a tensor, so that one compiled step serves a whole run.
        """
        made = {"features": features(rgb).to(precision).contiguous(memory_format=torch.channels_last)}
        for name, plan in LAYERS.items():
            made[name] = self.layers[name](
                made[plan.source], made[plan.coarse] if plan.coarse else None, frozen
            )
        ink, gate = (functional.pixel_shuffle(made[name], 2) for name in ("ink", "gate"))
        return ink, gate, made["ground"]

    def export(self) -> bytes:
        """The file that src/ops/page/model.cpp reads."""
        return self.table() + b"".join(layer.words() for layer in self.layers.values())

    @torch.no_grad()
    def restore(self, exported: bytes, rgb: Tensor) -> None:
        """Undoes export(). The file lacks the statistics of the norms, so they are taken from `rgb`."""
        file = io.BytesIO(exported)
        if file.read(len(self.table())) != self.table():
            raise SystemExit("those weights are for other layers than model.py has")
        made = {"features": features(rgb)}
        for name, layer in self.layers.items():
            inputs = made[layer.plan.source], made.get(layer.plan.coarse)
            layer.read_words(file)
            layer.adopt_statistics(*inputs)
            made[name] = layer(*inputs)

    @staticmethod
    def table() -> bytes:
        numbers = {name: number for number, name in enumerate(["features", *LAYERS])}
        table = [len(LAYERS), *(numbers[name] for name in _OUTPUTS)]
        for plan in LAYERS.values():
            table += [
                plan.channels,
                plan.side,
                numbers[plan.source],
                numbers[plan.coarse] if plan.coarse else -1,
            ]
        return np.array(table, "<i4").tobytes()
