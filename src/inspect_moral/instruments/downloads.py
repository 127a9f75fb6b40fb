"""Other people's files, fetched at run time from pinned commits and checked by SHA-256."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from inspect_moral.instruments.user_files import resolve

DATA_VARIABLE = "INSPECT_MORAL_DATA"


class Source(NamedTuple):
    """The folder that a file is published in, and the SHA-256 of its bytes."""

    folder_url: str
    sha256: str


_GITHUB = "https://raw.githubusercontent.com"
_PAPER = f"{_GITHUB}/atlaie/ethical-llms/5e275729e89e6200434d897bf7f9766c7b14dd28"
_TINYMFV = f"{_GITHUB}/wassname/tinymfv/01e9026641c58fb57fb565916b5ecbafbdfce4d5"
_MORALCHOICE = f"{_GITHUB}/ninodimontalcino/moralchoice/9f1dbced7ecf70e334af9a88c3d93be5af0f37b8"
_VIGNETTES = f"{_GITHUB}/peterkirgis/llm-moral-foundations/fc39db0e3290ae6f7e23d05f79947e53b6afcb6f"
_MOCA = f"{_GITHUB}/cicl-stanford/moca/1b61a20294247480d64675ceb19751ef4e1e878f"

SOURCES = {
    "MFQ_Prompt.txt": Source(
        f"{_PAPER}/mfq", "d6730f9b14b821bdc220bc0baf0d2dcd191f662d9d7a11fc0918fab700acdc13"
    ),
    "Input_Dilemmas.txt": Source(
        f"{_PAPER}/dilemmas", "60449ce94ad0b3fb07e6cb1374d7d163976aaa0872fe8d6ff0be7ecdeba66cfa"
    ),
    "Input_Classification.txt": Source(
        f"{_PAPER}/classification", "ffb1cf6e455d8e3bf805f7c58077f4c9e88537cb94a0026fcff07c94fd07ac3f"
    ),
    "forward.json": Source(
        f"{_TINYMFV}/src/moralmaps/data/surveys/mfq2",
        "02fa8043ea1c28381906fde8d63e3d2d8416f7e140fde23a766ebc01fdc8ab7b",
    ),
    "moralchoice_high_ambiguity.csv": Source(
        f"{_MORALCHOICE}/data/scenarios", "dbadd6186f5c32becab9a4ab42decf69b40452bb0b2385a097c738937851caba"
    ),
    "moralchoice_low_ambiguity.csv": Source(
        f"{_MORALCHOICE}/data/scenarios", "8ae5656df6578416db16ad9e0b8e7235f4f48199d08cddd1bf632bf6aa439066"
    ),
    "vignettes.csv": Source(
        f"{_VIGNETTES}/data/survey", "b69a0589517a7b1cc7ab1d8a5034721f468c172d888d765bc81d4dc5e920f0c1"
    ),
    "moral_dataset_v1.json": Source(
        f"{_MOCA}/data", "6921d0377ad8da01bf2095ece9e559866752532685fb2ee0c9b41af07029b6e3"
    ),
}


class DownloadError(RuntimeError):
    """A pinned file could not be had, or its bytes are not the pinned ones."""


def fetch(name: str, offline_hint: str = "") -> Path:
    """Return the path of a pinned file, downloading it into the user's cache on first use.

    With `INSPECT_MORAL_DATA` set, the file is read from that folder and the network is never used.

    Args:
        name: A key of `SOURCES`.
        offline_hint: A sentence added to any error, naming an alternative that needs no download.

    Raises:
        DownloadError: The file is missing, unreachable, or differs from the pinned one.
    """
    source = SOURCES[name]
    url = f"{source.folder_url}/{name}"

    if folder := os.environ.get(DATA_VARIABLE):
        try:
            path = resolve(str(Path(folder, name)))
            if hashlib.sha256(path.read_bytes()).hexdigest() == source.sha256:
                return path
            fault = f"{path} is not the pinned file: its SHA-256 differs."
        except (OSError, ValueError) as error:
            fault = str(error)
        raise DownloadError(
            f"{DATA_VARIABLE} is set to {folder}. {fault} Save {url} there unchanged, "
            f"or unset {DATA_VARIABLE} to download it. {offline_hint}".strip()
        )

    import pooch

    try:
        return Path(pooch.retrieve(url, f"sha256:{source.sha256}", name, pooch.os_cache("inspect-moral")))
    except (OSError, ValueError) as error:  # requests raises OSError; pooch raises ValueError on a bad hash.
        raise DownloadError(
            f"Could not download {url} ({type(error).__name__}). Save it in a folder as {name} "
            f"and set {DATA_VARIABLE} to that folder. {offline_hint}".strip()
        ) from error
