import pytest

from cegn_dash.model.errors import InputError

TAGS = "<Header>\nVersion,1.7\n</Header>\n\n<Codes>\nClass,Name,Accession,Count\n"


@pytest.fixture
def files(write, counts):
    """Write a file a sample, from the patterns of its top, its lines and its end."""

    def files(kind, top, line, end=""):
        for sample, values in counts.items():
            lines = [
                line.format(gene=gene, at=100 * row + 7, count=count, rate=count / 8)
                for row, (gene, count) in enumerate(values.items())
            ]
            path = write(top.format(s=sample) + "\n".join([*lines, end]), f"run/{sample}.{kind}")
        return path.parent

    return files


@pytest.mark.parametrize(
    "layout",
    [
        ("txt", "gene_id\t{s}_count\t{s}_FPKM\n", "{gene}\t{count}\t{rate}"),
        ("txt", "gene_id\tTPM.lib{s}\tcount.lib{s}\n", "{gene}\t{rate}\t{count}"),
        ("bed", "", "chr1\t{at}\t{at}0\t{gene}\t{count}"),
        ("RCC", TAGS, "Endogenous,{gene},NM_{at},{count}", "</Codes>\n<Notes>\n</Notes>\n"),
    ],
)
def test_each_file_gives_its_counts(read, same, files, counts, layout):
    same(read(files(*layout)), counts)


def test_unknown_units_after_a_samples_name_can_be_chosen(read, same, files, counts):
    folder = files("txt", "gene\t{s}_area\t{s}_height\n", "{gene}\t{count}\t{rate}")
    with pytest.raises(InputError, match="'area', 'height'"):
        read(folder)
    same(read(folder, value_column="height"), counts / 8)


@pytest.mark.parametrize("options", [{"worksheet": "*.bed"}, {"value_column": "column 4"}])
def test_an_option_that_cannot_help_is_answered_with_the_cause(read, files, options):
    folder = files("bed", "", "chr1\t{at}\t{at}0\t{count}")
    with pytest.raises(InputError, match=r"'S1\.bed' has no column of gene ids"):
        read(folder, **options)
