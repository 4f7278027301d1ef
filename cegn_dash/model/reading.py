"""The options that say how files are read and put together. Each overrides a guess."""

from typing import Literal

from cegn_dash.model.options import Group, Names, option

Decimal = Literal["auto", "point", "comma"]
Collapse = Literal["highest-mean", "highest-variance", "mean", "sum", "first"]


class MatrixReading(Group):
    """How one expression file is laid out."""

    worksheet: str | None = option(
        None,
        "Worksheet",
        "The sheet of a workbook, the file in an archive, the layer of an h5ad or the R object.",
    )
    genes_in: Literal["auto", "rows", "columns"] = option(
        "auto", "Genes are in", "Whether genes are the rows or the columns."
    )
    id_column: str | None = option(
        None, "Id column", "The column of gene ids, by which the sets are joined."
    )
    sample_columns: Names = option(
        (),
        "Sample columns",
        "The columns that are samples: names, separated by commas, or a pattern such as 'F2_*'. "
        "With genes in columns, headings name the numeric traits.",
    )
    value_column: str | None = option(
        None, "Column of values", "With one file a sample, the column to take from each."
    )
    decimal: Decimal = option("auto", "Decimal mark", "The decimal mark of the numbers.")
    species: str = option(
        "auto",
        "Species",
        "The species of the genes, such as human or mouse; none adds no annotation.",
    )


class SheetReading(Group):
    """How one sample sheet is laid out."""

    samples_worksheet: str | None = option(
        None, "Worksheet", "The sheet of a workbook that describes the samples."
    )
    samples_id_column: str | None = option(
        None, "Sample id column", "The sample sheet's column of sample ids."
    )


class Assembly(Group):
    """How the matrices become sets."""

    split_by: str | None = option(
        None, "Split into sets by", "The sheet column whose values divide one matrix into sets."
    )
    repeated_genes: Collapse = option(
        "highest-mean",
        "Repeated gene ids",
        "Which row stands for an id that has several, or how they are combined.",
        r="collapseRows(method)",
    )
    transcripts: Literal["sum", "keep"] = option(
        "sum",
        "Transcripts",
        "Whether transcripts are summed by gene, where their names or a gene map tell how.",
        r="tximport(txOut)",
    )
    join_genes: Literal["auto", "off"] = option(
        "auto",
        "Join species and kinds of id",
        "Whether sets of other species or kinds of id are joined, by one-to-one orthologs and ids.",
    )
    match_sample: Names = option(
        (),
        "Matched samples",
        "SAMPLE=ID gives a sample the sheet's row of that id, and SAMPLE= gives it none.",
    )


READING_FIELDS = MatrixReading.model_fields | SheetReading.model_fields | Assembly.model_fields


def part_option(role: str) -> str:
    """Return the option that chooses among the tables of a file."""
    return "worksheet" if role == "matrix" else "samples_worksheet"
