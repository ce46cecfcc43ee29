"""Message passing among the players of a frame, for the graph networks."""

import numpy as np

from goalmouth.feature.arrays import Floats, Points
from goalmouth.models.neural.layers import Batch, Layers, Tensor
from goalmouth.models.protocol import Arrays

NODE_WIDTH = 16


def edge_inputs(relative: Points, present: Floats) -> Arrays:
    """The edges among nodes that are placed ``relative`` to the line from the ball to the goal."""
    gap = relative[:, None, :] - relative[:, :, None]
    distance = np.abs(gap)
    edges = np.stack(
        [np.log(distance + 0.5) - 1.5, gap.real / (distance + 0.5), gap.imag / (distance + 0.5)], -1
    )
    adjacency = present[:, None, :] * (1 - np.eye(present.shape[1], dtype=np.float32)) / (1 + distance / 4)
    return {"edges": edges, "adjacency": adjacency, "present": present}


def pass_messages(net: Layers, name: str, nodes: Tensor, batch: Batch, receivers: int) -> Tensor:
    """Update the first ``receivers`` nodes with the weighted sum of messages from every other node."""
    own = nodes[:, :receivers]
    message = net.silu(
        net.dense(f"each.{name}.edge", batch["edges"][:, :receivers], NODE_WIDTH)
        + net.dense(f"each.{name}.from", nodes, NODE_WIDTH)[:, None]
        + net.dense(f"each.{name}.to", own, NODE_WIDTH)[:, :, None]
    )
    aggregated = (batch["adjacency"][:, :receivers, None] @ message)[:, :, 0]
    return own + net.dense(f"{name}.update", aggregated, NODE_WIDTH, 0.3)
