"""A stand-in for NCBI, GO, Reactome and MGI on loopback, and small files in their formats."""

import gzip
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

GENES = "/ncbi/Plants/Arabidopsis_thaliana.gene_info.gz"
GAF = "/go/annotations/gaf/ARATH-mod.gaf.gz"
OBO = "/go/ontology/go-basic.obo"
ONTOLOGY = b"format-version: 1.2\ndata-version: releases/2026-01-23\n" + b"".join(
    b"\n[Term]\nid: GO:%d\nname: %s\nnamespace: biological_process\n%s\n" % term
    for term in [
        (2, b"leaf", b"is_a: GO:1 ! growth\nalt_id: GO:9"),
        (3, b"stoma", b"relationship: part_of GO:2 ! leaf"),
        (4, b"control", b"relationship: regulates GO:2 ! leaf"),
        (1, b"growth", b""),
    ]
)


def gene_info(*genes):
    """Each gene is its taxon, Entrez id, symbol, locus tag, synonyms and other ids."""
    head = "#tax_id GeneID Symbol LocusTag Synonyms dbXrefs description type_of_gene"
    rows = [(*head.split(), "Modification_date")]
    return _packed(rows + [(*gene, "a protein", "protein-coding", "20260301") for gene in genes])


def gaf(taxon, *annotations):
    """Each annotation is its database, id, symbol, qualifier, term and synonyms."""
    rows = [
        (*start, "PMID:1", "IDA", "", "P", "", synonyms, "protein", f"taxon:{taxon}", "2026", "GO")
        for *start, synonyms in annotations
    ]
    return _packed([("!gaf-version: 2.2",), ("!date-generated: 2026-02-03T10:00",), *rows])


def _packed(rows):
    return gzip.compress("".join("\t".join(map(str, row)) + "\n" for row in rows).encode())


def arabidopsis():
    """The files by their paths. Two genes are called PAP1."""
    return {
        GENES: gene_info(
            (3702, 11, "NAC001", "AT1G01010", "ANAC001", "Araport:AT1G01010|TAIR:AT1G01010"),
            (3702, 12, "PAP1", "AT1G56650", "-", "TAIR:AT1G56650"),
            (3702, 13, "PAP1", "AT3G16500", "-", "TAIR:AT3G16500"),
            (3702, 14, "NEWENTRY", "-", "-", "-"),
        ),
        GAF: gaf(
            3702,
            ("AGI_LocusCode", "AT1G01010", "NAC001", "involved_in", "GO:3", ""),
            ("UniProtKB", "Q9FE25", "MYB75", "involved_in", "GO:9", "MYB75|PAP1|At1g56650"),
            ("TAIR", "locus:2088", "PAP1", "involved_in", "GO:4", "AT3G16500|IAA26"),
            ("TAIR", "locus:2088", "PAP1", "NOT|involved_in", "GO:2", "AT3G16500|IAA26"),
        ),
        OBO: ONTOLOGY,
    }


def terms_of(species):
    """Return each term's Entrez ids."""
    return {t: set(g) for own in species.collections for t, g in own.as_mapping().items()}


def send(request, content, length=None):
    request.send_response(200)
    if length:
        request.send_header("Content-Length", str(length))
    request.end_headers()
    request.wfile.write(content)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, dict(self.headers)))
        answer = self.server.files.get(self.path, 404)
        with suppress(ConnectionError):
            if "python" in self.headers["User-Agent"].lower():
                self.send_error(403)
            elif isinstance(answer, int):
                self.send_error(answer)
            elif isinstance(answer, bytes):
                send(self, answer, len(answer))
            else:
                answer(self)

    def log_message(self, *_):
        pass


@contextmanager
def providers():
    """Serve `files`, each as bytes, a status or a function. `environment` leads there."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.files, server.asked, server.release = arabidopsis(), [], threading.Event()
        server.environment = {
            f"CEGN_{name.upper()}_URL": f"http://127.0.0.1:{server.server_port}/{name}"
            for name in ("ncbi", "go", "reactome", "mgi")
        }
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.release.set()
            server.shutdown()


def held_back(content):
    """Return an answer that waits for the server's `release`."""
    return lambda request: request.server.release.wait(120) and send(request, content, len(content))
