"""Keys: the hashes that name stages, results and evidence."""

import hashlib
import json
from typing import Any

import numpy as np

from cegn_dash.model.options import Group


def digest(content: Any) -> str:
    """Hash plain values, arrays of numbers, option groups and whatever has a key."""
    return hashlib.sha256(json.dumps(content, default=_plain).encode()).hexdigest()[:32]


def _plain(item: Any) -> Any:
    if isinstance(item, np.ndarray):
        return [item.shape, hashlib.sha256(np.ascontiguousarray(item).reshape(-1).data).hexdigest()]
    return item.model_dump(mode="json") if isinstance(item, Group) else item.key
