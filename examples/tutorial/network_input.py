"""python network_input.py photos/*.jpg"""

import sys

import pixkiln as pk


def network_input(paths: list[str]) -> pk.Tensor:
    return pk.load_batch(paths, size=(224, 224), mean=(0.485, 0.456, 0.406), std=(0.229, 0.224, 0.225))


if __name__ == "__main__":
    print(network_input(sys.argv[1:]))
