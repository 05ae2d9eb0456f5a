"""Trains the page model for a given time, and writes page_model.bin."""

import argparse
import os
import queue
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import generate
import numpy as np
import torch
from model import COARSEST_CELL, PageModel
from sheet import GRADE_SHIFT, GROUND_UNKNOWN, GROUNDS, WEIGHTS
from sources import Sources
from torch import Tensor
from torch.nn import functional

_SIDE = 512
_BATCH = 24
# The cores make pieces more slowly than the model learns, so it draws from the latest, of 1.5 MB each.
_POOL_PIECES = {"cuda": 32000, "cpu": 4000}
# A lost stroke costs more than a false one.
_INK_WEIGHT = 1.35
# A piece with less ink weighs more, as a page does in a mean F-measure: a blot matters most on an empty one.
_USUAL_INK_SHARE = 0.06
_LEAST_INK_SHARE = 0.04
_GROUND_WEIGHT = 0.25
_GATE_WEIGHT = 0.08
_REPORTS = 10


class Pieces(torch.utils.data.Dataset):
    def __init__(self, sources: Sources, seed: int) -> None:
        self.sources, self.seed = sources, seed

    def __getitem__(self, number: int) -> Tensor:
        return torch.from_numpy(generate.piece((self.seed << 32) + number, self.sources))


class Pool:
    def __init__(self, sources: Sources, seed: int, device: str) -> None:
        workers = len(os.sched_getaffinity(0)) - 1
        loader = torch.utils.data.DataLoader(
            Pieces(sources, seed),
            8,
            sampler=range(1 << 31),
            num_workers=workers,
            # The process that compiles and feeds the GPU goes first.
            worker_init_fn=lambda _: os.nice(5),
        )
        self.arrived: queue.Queue[Tensor] = queue.Queue(_POOL_PIECES[device] // 16)
        self.closing = threading.Event()
        self.collector = threading.Thread(target=self.collect, args=(iter(loader),), daemon=True)
        self.collector.start()
        self.pieces = torch.empty(
            (_POOL_PIECES[device], 5, generate.SIDE, generate.SIDE), dtype=torch.uint8, device=device
        )
        self.count = 0

    def collect(self, batches: Iterator[Tensor]) -> None:
        for batch in batches:
            if self.closing.is_set():
                return
            # A copy gives the shared memory back.
            self.arrived.put(batch.clone())

    def close(self) -> None:
        self.closing.set()
        # The collector may be waiting for room.
        while not self.arrived.empty():
            self.arrived.get()
        self.collector.join()

    def draw(self) -> Tensor:
        while not self.arrived.empty() or self.count < 10 * _BATCH:
            new, first = self.arrived.get(timeout=60), self.count % len(self.pieces)
            self.pieces[first : first + len(new)] = new
            self.count += len(new)
        left, top = torch.randint(generate.SIDE - _SIDE + 1, (2,)).tolist()
        chosen = torch.randint(min(self.count, len(self.pieces)), (_BATCH,), device=self.pieces.device)
        return self.pieces[chosen][..., top : top + _SIDE, left : left + _SIDE]


class Trainer:
    """Muon (Jordan and others, 2024) for the weights, and Adam for the norms."""

    def __init__(self, model: PageModel) -> None:
        self.model = model
        device = next(model.parameters()).device
        self.weights = [layer.weight for layer in model.layers.values()]
        widest = [max(weight.shape[axis] for weight in self.weights) for axis in (0, 1)]
        self.momentum = torch.zeros(len(self.weights), *widest, device=device)
        self.rate = torch.zeros((), device=device)
        norms = [parameter for parameter in model.parameters() if parameter.ndim == 1]
        self.adam = torch.optim.Adam(
            norms, self.rate, (0.9, 0.99), fused=True, capturable=device.type == "cuda"
        )
        self.grades = torch.tensor(WEIGHTS, device=device)
        self.bits = torch.tensor(
            [*(1 << bit for bit in range(len(GROUNDS))), GROUND_UNKNOWN], device=device
        ).byte()
        self.losses = torch.zeros(3, device=device)
        self.frozen = torch.zeros((), device=device)
        self.compiled_loss = torch.compile(self.loss, fullgraph=True, disable=device.type == "cpu")

    def loss(self, batch: Tensor) -> Tensor:
        gain = 0.8 + 0.24 * torch.rand(len(batch), 1, 1, 1, device=batch.device)
        rgb = (batch[:, :3] * gain).round().clamp(0, 255)
        ink, gate, ground = self.model(rgb, torch.bfloat16, self.frozen)
        truth, flags = batch[:, 3:4] / 255, batch[:, 4:]
        weight = self.grades[(flags >> GRADE_SHIFT).int()] * (1 + (_INK_WEIGHT - 1) * truth)
        share = truth.mean((1, 2, 3), keepdim=True)
        weight *= ((_USUAL_INK_SHARE + _LEAST_INK_SHARE) / (share + _LEAST_INK_SHARE)).sqrt()
        cells = functional.avg_pool2d((flags & self.bits[:, None, None] > 0).float(), 8)
        # A quarter of a cell is enough to count.
        cells = (cells * 4).clamp(0, 1)
        losses = [
            functional.binary_cross_entropy_with_logits(ink, truth, weight),
            functional.binary_cross_entropy_with_logits(ground, cells[:, :-1], 1 - cells[:, -1:]),
            # With a pixel to spare around the ink.
            functional.binary_cross_entropy_with_logits(
                gate, (functional.max_pool2d(truth, 6, 4, 1) > 0.4).float()
            ),
        ]
        self.losses.lerp_(torch.stack(losses).detach(), 0.01)
        return losses[0] + _GROUND_WEIGHT * losses[1] + _GATE_WEIGHT * losses[2]

    def step(self, batch: Tensor) -> None:
        self.model.zero_grad()
        self.compiled_loss(batch).backward()
        self.move_weights()
        self.adam.step()

    @torch.no_grad()
    def move_weights(self) -> None:
        gradients = torch.zeros_like(self.momentum)
        for padded, weight in zip(gradients, self.weights, strict=True):
            padded[: weight.shape[0], : weight.shape[1]] = weight.grad
        update = gradients.lerp(self.momentum.lerp_(gradients, 0.07), 0.93)
        update /= update.norm(dim=(1, 2), keepdim=True) + 1e-20
        # Newton-Schulz steps bring all singular values near 1.
        for _ in range(5):
            square = update @ update.mT
            update = 3.4445 * update + (2.0315 * square @ square - 4.775 * square) @ update
        for padded, weight in zip(update * self.rate, self.weights, strict=True):
            weight -= padded[: weight.shape[0], : weight.shape[1]]
            # The norms undo any scale, so a fixed length keeps the rate meaning the same.
            weight /= weight.norm(dim=1, keepdim=True)

    def recorded(self, batch: Tensor) -> Callable[[], None]:
        """A step on whatever `batch` then holds. On a GPU, its launches would take longer than their work."""
        if not batch.is_cuda:
            return lambda: self.step(batch)
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(3):
                self.step(batch)
        torch.cuda.current_stream().wait_stream(stream)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            self.step(batch)
        replay: Callable[[], None] = graph.replay
        return replay


@torch.no_grad()
def report_f_measures(model: PageModel, unseen: Sources) -> None:
    by_collection = defaultdict(list)
    for page in unseen.pages:
        height, width = page.ink.shape
        rgb = torch.from_numpy(page.rgb).to(next(model.parameters()).device).permute(2, 0, 1)[None].float()
        padded = functional.pad(rgb, (0, -width % COARSEST_CELL, 0, -height % COARSEST_CELL), "replicate")
        found, truth = (model(padded)[0][0, 0, :height, :width] > 0).cpu().numpy(), page.ink > 127
        by_collection[page.name.split("_")[0]].append(
            200 * (found & truth).sum() / (found.sum() + truth.sum())
        )
    for name, scores in by_collection.items():
        print(f"{name:12} F {np.mean(scores):.1f}:", *(f"{score:.1f}" for score in scores))


def train(model: PageModel, pool: Pool, seconds: float, rate: float, frozen_share: float) -> None:
    trainer, batch = Trainer(model), pool.draw().contiguous()
    trainer.frozen.fill_(frozen_share >= 1)
    step = trainer.recorded(batch)
    # Compiling, and taking in the pieces that were made meanwhile, are not on the clock.
    step()
    pool.draw()
    steps, reports, start = 0, 0, time.monotonic()
    while (done := (time.monotonic() - start) / seconds) < 1:
        trainer.frozen.fill_(done > 1 - frozen_share)
        trainer.rate.fill_(rate * min(steps / 200, 1, (1 - done) / 0.8))
        batch.copy_(pool.draw())
        step()
        steps += 1
        if done * _REPORTS >= reports + 1:
            reports += 1
            print(
                f"{done:4.0%} {steps} steps, {pool.count} pieces, losses {trainer.losses.tolist()}",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    generate.add_source_arguments(parser)
    parser.add_argument("--seconds", type=float, default=380)
    parser.add_argument("--rate", type=float, default=0.008)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--resume", type=Path, help="a page_model.bin to start from")
    parser.add_argument(
        "--frozen",
        type=float,
        default=0.15,
        help="the last share of the run, in which the norms have the statistics that the export will have",
    )
    parser.add_argument("--device", choices=list(_POOL_PIECES), default="cuda")
    parser.add_argument("output", type=Path, help="a folder")
    arguments = parser.parse_args()
    cv2.setNumThreads(0)
    torch.set_num_threads(1)
    torch.manual_seed(arguments.seed)
    torch.backends.cudnn.benchmark = True
    torch.backends.cuda.matmul.allow_tf32 = True
    sources, unseen = generate.load_sources(arguments)
    pool, model = Pool(sources, arguments.seed, arguments.device), PageModel().to(arguments.device)
    if arguments.resume:
        model.restore(arguments.resume.read_bytes(), pool.draw()[:, :3].float())
    train(model, pool, arguments.seconds, arguments.rate, arguments.frozen)
    pool.close()
    (arguments.output / "page_model.bin").write_bytes(model.export())
    torch.backends.cudnn.benchmark = False
    report_f_measures(model, unseen)


if __name__ == "__main__":
    main()
