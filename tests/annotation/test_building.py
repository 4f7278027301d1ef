"""Species' files, built from official files and from small ones with the same habits."""

import gzip
import io
import zipfile
from collections import defaultdict

import networkx as nx
import pandas as pd
import pyarrow as pa
import pytest

import cegn_dash as cegn
from cegn_dash.annotation.adding import add_species, remove_species
from cegn_dash.annotation.build import Sources, build
from cegn_dash.annotation.official_files import read_gaf, read_ontology
from cegn_dash.annotation.species import BUILT_IN, species_in, species_named
from scripts import build_annotation
from tests.providers import OBO, ONTOLOGY, gaf, gene_info, terms_of
from tests.small_study import three_modules


@pytest.fixture
def official(shared, require):
    require((shared / "data" / "annotation").is_dir(), "the providers' files")
    return shared / "data" / "annotation"


@pytest.fixture
def built(tmp_path):
    def make(genes, annotations, ontology=ONTOLOGY):
        paths = [tmp_path / name for name in ("genes", "ontology", "gaf")]
        for path, content in zip(paths, (genes, ontology, annotations), strict=True):
            path.write_bytes(content)
        build("Some species", Sources(*paths), tmp_path / "some.zip")
        return species_in(tmp_path)["Some species"]

    return make


def rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as text:
        return [line.rstrip("\n").split("\t") for line in text if line[0] not in "!#"]


def flat_ontology(terms):
    stanza = "\n[Term]\nid: {0}\nname: x\nnamespace: biological_process\n"
    return "".join(map(stanza.format, set(terms))).encode()


def test_yeast_goes_by_its_strain_its_locus_tags_and_sgd_ids(built):
    yeast = built(
        gene_info(
            (4932, 9, "REP1", "R0020C", "-", "-"),
            (559292, 1, "TFC3", "YAL001C", "TSV115", "SGD:S000000001"),
            (559292, 2, "VPS8", "YAL002W", "-", "SGD:S000000002"),
        ),
        gaf("559292|taxon:10090", ("SGD", "S000000001", "NEW3", "", "GO:1", ""))
        + gaf(4932, ("UniProtKB", "P39702", "OLD8", "", "GO:4", "OLD8|YAL002W"))
        + gaf(4896, ("UniProtKB", "P1", "VPS8", "", "GO:1", "")),
    )
    assert yeast.about.taxon == "559292"
    assert yeast.find(pa.array(["YAL002W", "YAL001C"]), "accession").tolist() == [1, 0]
    assert terms_of(yeast) == {"growth (GO:1)": {"1"}, "control (GO:4)": {"2"}}


def test_worm_goes_by_wormbase_ids_and_sequence_names(built):
    worm = built(
        gene_info(
            (6239, 1, "aap-1", "CELE_Y110A7A.10", "-", "WormBase:WBGene00000001"),
            (6239, 2, "aat-1", "CELE_F27C8.1", "-", "WormBase:WBGene00000002"),
        ),
        gaf(6239, ("WB", "WBGene00000002", "new-1", "", "GO:1", "")),
    )
    assert worm.find(pa.array(["F27C8.1", "WBGene00000001"]), "accession").tolist() == [1, 0]
    assert terms_of(worm) == {"growth (GO:1)": {"2"}}


def test_a_number_of_another_database_is_no_entrez_id(built):
    rat = built(
        gene_info((10116, 24152, "Asip", "-", "-", "RGD:2003"), (10116, 2003, "B", "-", "-", "-")),
        gaf(10116, ("RGD", "2003", "Asip", "", "GO:1", "")),
    )
    assert terms_of(rat) == {"growth (GO:1)": {"24152"}}


def test_mgis_annotations_reach_ncbis_mouse_genes(built, official):
    genes, annotations = official / "Mus_musculus.gene_info.gz", official / "excerpt_mgi.gaf.gz"
    entrez = {key: row[1] for row in rows(genes) for key in row[5].split("|")}
    entrez["MGI:Q9Z2D6-1"] = entrez["MGI:Q9Z2D6-2"] = "17257"  # Isoforms of Mecp2.
    expected = defaultdict(set)
    for row in rows(annotations):
        if "NOT" not in row[3]:
            expected[f"x ({row[4]})"].add(entrez[f"MGI:{row[1]}"])
    ontology = flat_ontology(row[4] for row in rows(annotations))
    assert terms_of(built(genes.read_bytes(), annotations.read_bytes(), ontology)) == expected
    assert read_gaf(annotations)[1] == "2024-03-19"


def test_pombases_ragged_rows_and_comments_are_read_for_any_strain(built, official):
    path = official / "excerpt_pombase.gaf.gz"
    lines = [row for row in rows(path) if len(row) > 1]
    entrez = {key: str(at) for at, key in enumerate(sorted({row[1] for row in lines}), 1)}
    genes = gene_info(*[(1, at, f"g{at}", f"SPOM_{key}", "-", "-") for key, at in entrez.items()])
    expected = defaultdict(set)
    for row in lines:
        if "NOT" not in row[3] and row[6] != "ND":
            expected[f"x ({row[4]})"].add(entrez[row[1]])
    ontology = flat_ontology(row[4] for row in lines)
    assert terms_of(built(genes, path.read_bytes(), ontology)) == expected


def test_an_official_ontology_is_read(official):
    terms = read_ontology(official / "goslim_generic.obo.gz").terms
    assert terms["GO:0005634"][:2] == ("nucleus", "cellular_component")


def test_human_terms_hold_the_genes_of_all_terms_below_them(official):
    graph, term = nx.DiGraph(), None
    for line, *_ in rows(official / "rebuilt" / "go-basic.obo.gz"):
        if line.startswith("id: "):
            graph.add_node(term := line[4:])
        elif line.startswith(("is_a: GO", "relationship: part_of GO")):
            graph.add_edge(term, line[line.index("GO:") :][:10])
    human, expected = species_in(BUILT_IN)["Homo sapiens"], defaultdict(set)
    known = {row[1] for row in rows(official / "rebuilt" / "Homo_sapiens.gene_info.gz")}
    for row in rows(official / "rebuilt" / "HUMAN.gaf.gz"):
        if row[1] in known and row[4] in graph and row[6] != "ND":
            expected[row[4]].add(row[1])
    for term in nx.topological_sort(graph):
        for parent in graph.successors(term):
            expected[parent] |= expected[term]
    found = {label[-11:-1]: genes for label, genes in terms_of(human).items() if "(GO:" in label}
    assert len(found) > 15_000
    assert [term for term in graph if found.get(term, set()) != expected[term]] == []


def test_the_script_reproduces_the_built_in_species(official, tmp_path):
    build_annotation.main(official, tmp_path)
    made, committed = ([s.about for s in species_in(at).values()] for at in (tmp_path, BUILT_IN))
    assert made == committed


def test_an_added_fly_annotates_flybase_ids_and_an_update_spares_stored_results(
    hosts, official, tmp_path
):
    path = official / "Drosophila_melanogaster.gene_info.gz"
    genes = [row for row in rows(path) if row[5].startswith("FLYBASE:") and "|" not in row[5]][:180]
    ids, symbols = [row[5][8:] for row in genes], [row[2] for row in genes]
    matrix = pd.read_csv(io.StringIO(three_modules()["left.csv"]), index_col=0).set_axis(ids)
    matrix.to_csv(tmp_path / "fly.csv")
    hosts.files[f"/ncbi/Invertebrates/{path.name}"] = path.read_bytes()

    def add_and_run(term):
        annotations = [("FB", key, "?", "involved_in", term, "") for key in ids[:80]]
        hosts.files["/go/annotations/gaf/DROME-mod.gaf.gz"] = gaf(7227, *annotations)
        add_species("Drosophila melanogaster")
        return cegn.run(tmp_path / "fly.csv", power=12)

    def known(result):
        facts = result.prepared.known
        return facts.version, [term for own in facts.gene_sets for term in own.terms]

    first = add_and_run("GO:1")
    assert first.prepared.annotation["symbol"][ids].tolist() == symbols
    first.save(tmp_path / "first.cegn.zip")
    version = species_named("fly").about.version
    later = known(add_and_run("GO:4"))
    assert later[0] != version
    assert later[1] == ["control (GO:4)"]
    assert known(cegn.load(tmp_path / "first.cegn.zip")) == (version, ["growth (GO:1)"])
    remove_species("fly")
    assert known(cegn.load(tmp_path / "first.cegn.zip")) == (version, ["growth (GO:1)"])


@pytest.mark.parametrize(
    ("name", "taxon", "code", "genes"),
    [
        ("Homo_sapiens", 9606, "HUMAN-uniprot", {"3932": "LCK", "919": "CD247"}),
        ("Mus_musculus", 10090, "MOUSE-mod", {"16818": "Lck", "12503": "Cd247"}),
    ],
)
def test_an_update_keeps_what_has_no_download(hosts, name, taxon, code, genes):
    before, pathways = species_named(name), io.BytesIO()
    with zipfile.ZipFile(pathways, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ReactomePathways.gmt", "Signalling\tR-HSA-1\tLCK\tvpu\n")
    first, symbol = next(iter(genes.items()))
    hosts.files = {
        OBO: ONTOLOGY,
        f"/ncbi/Mammalia/{name}.gene_info.gz": gene_info(
            *[(taxon, *gene, "-", "-", "-") for gene in genes.items()]
        ),
        f"/go/annotations/gaf/{code}.gaf.gz": gaf(
            taxon, ("UniProtKB", "P1", symbol, "", "GO:1", "")
        ),
        "/reactome/ReactomePathways.gmt.zip": pathways.getvalue(),
        "/mgi/HOM_MouseHumanSequence.rpt": b"DB Class Key\tNCBI Taxon ID\tEntrezGene ID\n"
        b"1\t9606\t3932\n1\t10090\t16818\n",
    }
    add_species(name)
    after, human = species_named(before.about.common), taxon == 9606
    carried = ["Cell types"] if human else ["Reactome", "Cell types"]
    expected = {"growth (GO:1)": {first}} | ({"Signalling (R-HSA-1)": {first}} if human else {})
    for collection in (own for own in before.collections if own.name in carried):
        kept = {term: genes.keys() & own for term, own in collection.as_mapping().items()}
        expected |= {term: own for term, own in kept.items() if own}
    assert len(expected) > 10
    assert terms_of(after) == expected
    assert len(after.about.credits) == len(before.about.credits)
    same = [own.source for own in after.about.credits if own in before.about.credits]
    assert [source for source in same if "MSigDB" in source] == same
    assert len(same) == len(carried)
    assert after.part("orthologs").num_rows == 1
    remove_species(name)
    assert species_named(name).about == before.about


def test_an_update_of_the_genes_alone_keeps_terms_and_orthologs(hosts, tmp_path):
    before = species_named("human")
    genes = gene_info((9606, 3932, "LCK", "-", "-", "-"), (9606, 919, "CD247", "-", "-", "-"))
    (tmp_path / "Homo_sapiens.gene_info.gz").write_bytes(genes)
    add_species("human", tmp_path)
    after = species_named("human")
    assert [own.name for own in after.collections] == [own.name for own in before.collections]
    assert after.about.credits[1:] == before.about.credits[1:]
    assert after.orthologs(species_named("mouse"))["3932"] == "16818"
