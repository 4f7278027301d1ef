"""Build the built-in species: python -m scripts.build_annotation FOLDER

docs/annotation.md lists the files that the folder, or any below it, must hold.
"""

import sys
from pathlib import Path

from cegn_dash.annotation.build import Sources, build
from cegn_dash.annotation.species import BUILT_IN, file_name
from cegn_dash.model.gene_sets import Credit

_SHARED = {"ontology": "go-basic.obo*", "homology": "HOM_MouseHumanSequence.rpt*"}
_HOMOLOGY = Credit("MGI's homology classes", "2023-06", "CC BY 4.0")
_SPECIES = {
    ("Homo sapiens", "human"): (
        {
            "gene_info": "Homo_sapiens.gene_info*",
            "gaf": "HUMAN*.gaf*",
            "reactome": "ReactomePathways.gmt*",
            "cell_types": "c8.all*.gmt*",
        },
        {
            "gene_info": Credit(
                "NCBI Gene, through org.Hs.eg.db 3.23", "2026-03-18", "NCBI's data policy"
            ),
            "ontology": Credit("Gene Ontology, through GO.db 3.23", "2026-01-23", "CC BY 4.0"),
            "gaf": Credit("GO annotations, through org.Hs.eg.db 3.23", "2026-03-18", "CC BY 4.0"),
            "reactome": Credit("Reactome", "2025-09", "CC0"),
            "cell_types": Credit("MSigDB's cell-type signatures C8", "2024.1", "CC BY 4.0"),
        },
    ),
    ("Mus musculus", "mouse"): (
        {
            "gene_info": "Mus_musculus.gene_info*",
            "gaf": "MOUSE*.gaf*",
            "reactome": "mouse_reactome*.gmt*",
            "cell_types": "m8.all*.gmt*",
        },
        {
            "ontology": Credit("Gene Ontology, through GO.db 3.23", "2026-01-23", "CC BY 4.0"),
            "gaf": Credit("GO annotations, through MSigDB", "2025.1", "CC BY 4.0"),
            "reactome": Credit("Reactome, through MSigDB", "2025.1", "CC BY 4.0"),
            "cell_types": Credit("MSigDB's cell-type signatures M8", "2024.1", "CC BY 4.0"),
        },
    ),
}
"""Each species' files, and the credits that the files do not state. Renew these with the files."""


def main(folder: Path, target: Path = BUILT_IN) -> None:
    """Build human and mouse from the files in a folder."""
    target.mkdir(exist_ok=True)
    for (name, common), (patterns, credits) in _SPECIES.items():
        files = {field: min(folder.rglob(own)) for field, own in (patterns | _SHARED).items()}
        known = credits | {"homology": _HOMOLOGY}
        about = build(name, Sources(**files), target / file_name(name), common, known)
        print(f"{name}: version {about.version}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
