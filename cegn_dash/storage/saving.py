"""Saving a result as a project archive, and loading one from it."""

import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from cegn_dash.io.files import content_hash, open_table
from cegn_dash.io.parquet import write_parquet
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import distinct, resolve
from cegn_dash.model.input_files import InputFile, Member
from cegn_dash.model.parameters import Parameters
from cegn_dash.model.reading import part_option
from cegn_dash.resampling.run import TABLES
from cegn_dash.results.result import Result
from cegn_dash.storage.archive import pack, unpack
from cegn_dash.storage.disk import staged
from cegn_dash.storage.evidence import add_evidence
from cegn_dash.storage.folder import ProjectFolder
from cegn_dash.storage.schema import Record, Setup, Upload, name_after


def save_result(result: Result, path: Path, *, overwrite: bool = False) -> None:
    """Write an archive of one analysis. The file appears whole or not at all."""
    if any(map(path.resolve().is_relative_to, result.files.paths)):
        raise InputError(f"{path} is an input of this result. Name another file.")
    if result.files.outdated:
        raise InputError(
            "This result's study was edited after it was read, so its inputs would not give it "
            "again. Give the edited tables to read_study and run that, or keep the tables with "
            "cegn.write."
        )
    if path.is_dir() or (path.exists() and not overwrite):
        remedy = "" if path.is_dir() else ", or give overwrite=True"
        raise InputError(f"{path} exists already. Name another file{remedy}.")
    with staged(path) as draft, TemporaryDirectory(prefix="cegn-") as scratch:
        project = ProjectFolder(Path(scratch), cached=False)
        setup = Setup(files=_uploads(result, project), options=_changed_options(result))
        record = Record(name=name_after(result.sets), setup=setup, notes=list(result.notes))
        record.recent = [analysis := project.add(record, setup, result)]
        record.files = setup.files
        for kind, names in TABLES.items():
            if names[0] in result.evidence:
                add_evidence(record, project.evidence, analysis, result, kind, finished=True)
        pack(project, record, draft)


def load_result(path: Path, name: str | None) -> Result:
    """Return the saved analysis of some name in an archive, or else the one that was on screen."""
    if not path.is_file():
        raise InputError(
            f"{path} is not a file. Give a project archive, such as the one that --export archive "
            "writes."
        )
    with TemporaryDirectory(prefix="cegn-") as scratch:
        project = unpack(path, Path(scratch))
        record = project.read()
        saved = {analysis.name: analysis for analysis in record.saved}
        if name is None:
            analysis = record.current
        else:
            analysis = saved[resolve(name, saved, "analysis", "a saved analysis")]
        if analysis is None:
            raise InputError(f"{path} holds no result. Run its analysis in the dashboard first.")
        result = project.result(analysis, record)
    files = analysis.setup.input_files(lambda content: Member(path.resolve(), f"files/{content}"))
    return replace(result, files=files)


def _changed_options(result: Result) -> dict[str, object]:
    """Return the options that differ from their defaults, as a setup holds them."""
    defaults = Parameters.of({}).options()
    options = {k: v for k, v in result.parameters.options().items() if v != defaults[k]}
    return options | result.files.assembly.model_dump(exclude_defaults=True)


def _uploads(result: Result, project: ProjectFolder) -> list[Upload]:
    """Put a copy of each input into a project."""
    draft, uploads = project.file("draft"), list[Upload]()
    draft.parent.mkdir()
    for file in result.files.files:
        name = _copy(file, draft) if file.sha256 else _write_object(file, result, draft)
        content, size = content_hash(draft), draft.stat().st_size
        draft.replace(project.file(content))
        name = distinct([*(upload.name for upload in uploads), name])[-1]
        how = {"role": file.role, "set_name": file.set_name or name, "reading": file.reading}
        stored = {"name": name, "sha256": content, "size": size, "role_chosen": True}
        uploads.append(Upload.model_validate(stored | how))
    return uploads


def _copy(file: InputFile, target: Path) -> str:
    """Copy a file, or zip a folder, if it is still as it was read. Return the copy's name."""
    name, place = file.source
    try:
        if isinstance(place, Member):
            with zipfile.ZipFile(place.archive) as archive, target.open("wb") as copy:
                shutil.copyfileobj(archive.open(place.name), copy)
        elif not place.is_dir():
            shutil.copyfile(place, target)
        elif content_hash(place) == file.sha256:
            Path(shutil.make_archive(str(target), "zip", place)).replace(target)
            return f"{name}.zip"
        if target.exists() and content_hash(target) == file.sha256:
            return name
    except (FileNotFoundError, KeyError, zipfile.BadZipFile):
        pass
    raise InputError(
        f"{place.archive if isinstance(place, Member) else place} has changed or moved since this "
        "result was read from it, and an archive holds its inputs. Put it back, or keep the "
        "tables with cegn.write."
    )


def _write_object(file: InputFile, result: Result, target: Path) -> str:
    """Write an object in memory as a file that reads the same. Return the file's name."""
    if file.role == "gene_sets":
        collection = result.collections[result.files.with_role("gene_sets").index(file)]
        target.write_text(json.dumps(collection.as_mapping()), "utf-8")
        return f"{collection.name}.json"
    write_parquet(open_table(file.source, file.reading.get(part_option(file.role))), target)
    return f"{file.set_name or file.source.name}.parquet"
