"""The one lazy table from address to bytes, which serving, building and checking all read."""

from .output import ASSET_TYPES, HTML, TEXT, File, Output, Rendered, compressed, made
from .pages import Outputs

__all__ = ["ASSET_TYPES", "HTML", "TEXT", "File", "Output", "Outputs", "Rendered", "compressed", "made"]
