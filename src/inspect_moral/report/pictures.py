"""Drawn figures, made ready to stand in the page."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from inspect_moral.analysis.phrasing import printable, spoken

_LEGIBLE = 80
"""The fewest pixels to an inch at which a figure's text is easy to read."""

_MARGINS = 40
_LINK = re.compile(r'<a xlink:href="(#answers/(\d+)/([^"]*))"[^>]*>')


class Picture(NamedTuple):
    """A figure as SVG. `narrow` is its layout for a phone, where it needs one."""

    stem: str
    caption: str
    corrected: bool
    inches: float
    wide: str
    narrow: str | None


def inlined(picture: Picture, names: Mapping[int, str]) -> dict[str, Any]:
    """What the template shows of a picture. `names` has each series' name, for the links to its answers."""
    return picture._asdict() | {
        "wide": _inline(picture.wide, f"{picture.stem}-", names),
        "narrow": picture.narrow and _inline(picture.narrow, f"{picture.stem}-narrow-", names),
        "least_width": round(_LEGIBLE * picture.inches + _MARGINS),
        "linked": bool(_LINK.search(picture.wide)),
    }


def _inline(svg: str, prefix: str, names: Mapping[int, str]) -> Markup:
    def named(link: re.Match[str]) -> str:
        which = f" labelled {spoken(link[3])}" * bool(link[3])
        name = escape(printable(f"{names[int(link[2])]}: read the answers{which}"))
        return f'<a href="{link[1]}"><title>{name}</title>'

    def own_ids(tag: re.Match[str]) -> str:
        """A shape that is clipped by a hidden figure's path, which would have the same id, is not drawn."""
        return re.sub(r'( id="|url\(#|xlink:href="#)', rf"\g<1>{prefix}", tag[0])

    body = re.sub(r"<metadata>.*?</metadata>", "", svg[svg.index("<svg") :], count=1, flags=re.DOTALL)
    body = re.sub(r'<g id="[^"]*"', "<g", _LINK.sub(named, body))  # Nothing refers to these.
    return Markup(re.sub(r"<[^>]*#[^>]*>|<[^>]* id=[^>]*>", own_ids, body))
