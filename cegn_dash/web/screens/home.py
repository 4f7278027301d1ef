"""The Home screen: the ways to start, and the visitor's projects."""

from dash import html

from cegn_dash.model.errors import counted
from cegn_dash.storage.schema import Record
from cegn_dash.web.components.parts import (
    Node,
    button,
    card,
    dialog,
    held_field,
    hint,
    link_button,
    row,
)
from cegn_dash.web.components.sharing import sign_in_link
from cegn_dash.web.components.species import species_card
from cegn_dash.web.guard import url, visible_projects, visitor, workspace
from cegn_dash.web.screens.data import drop_zone
from cegn_dash.workspace.projects.project import Project
from cegn_dash.workspace.workspace import DEMO_ID


def render(query: dict[str, list[str]]) -> list[Node]:
    """Offer a new project, the example and the projects that the visitor may see."""
    found = sorted(visible_projects(), key=lambda pair: pair[1].changed, reverse=True)
    signed_in, demo = visitor().name is not None, workspace().settings.demo
    if signed_in:
        ways = [
            button("New project", "new", variant="filled", size="md"),
            button("Open the example study", "example", size="md"),
        ]
        advice = "The example is simulated, and opens with finished results."
    elif demo:
        ways = [link_button("Open the example study", url(f"p/{DEMO_ID}/modules"), main=True)]
        advice = "This is a demo: explore and try other cuts. Nothing that you do changes it."
    else:
        ways = [sign_in_link("button main")] if workspace().has_login else []
        advice = "Projects here are private. Sign in, or follow a link that was sent to you."
    welcome = html.Section(
        [
            html.H1("Which gene modules do your data sets share?"),
            hint(
                "From expression matrices and a sample sheet, cegn-dash finds the consensus "
                "modules that R's WGCNA would, and shows how they relate to each other and to your "
                "traits."
            ),
            row(*ways),
            hint(advice),
        ],
        className="welcome",
    )
    listed = (
        html.Ul([_entry(*pair) for pair in found], className="list")
        if found
        else hint("You have no projects yet.")
    )
    importing = drop_zone(
        url("import"), {}, compact=True, title="Drop a project archive here to import it"
    )
    nodes = [
        welcome,
        card("Projects", listed, importing if signed_in else None) if found or signed_in else None,
        species_card() if signed_in else None,
    ]
    records = {project.id: record for project, record in found}
    for verb, make in {"rename": _rename, "delete": _delete}.items():
        nodes += [make(key, records[key]) for key in query.get(verb, [])[:1] if key in records]
    return nodes


def _entry(project: Project, record: Record) -> Node:
    facts = [
        counted(len(record.setup.files), "file"),
        f"changed {record.changed:%d %b %Y, %H:%M} UTC",
    ]
    facts += {
        "view": ["read-only"],
        "edit": [f"shared by {record.sharing.owner or 'a former user'}"],
        "own": [],
    }[project.access]
    opened = html.A(
        record.name, href=url(f"p/{project.id}/{'modules' if record.current else 'data'}")
    )
    tools = row(
        html.A("Rename", href=url(f"?rename={project.id}"), className="tool"),
        button("Duplicate", "duplicate", project.id, variant="subtle", size="compact-xs"),
        html.A("Delete", href=url(f"?delete={project.id}"), className="tool")
        if project.access == "own"
        else None,
    )
    return html.Li(
        [html.Div([opened, hint(" · ".join(facts))]), None if project.access == "view" else tools]
    )


def _rename(key: str, record: Record) -> Node:
    name = held_field("name", "Name", record.name, in_dialog=True)
    return dialog(
        "rename", "Rename the project", name, row(button("Rename", "rename", key, variant="filled"))
    )


def _delete(key: str, record: Record) -> Node:
    text = html.P(
        f"“{record.name}” will be deleted with its files, results and notes. This cannot be undone."
    )
    confirm = button("Delete for good", "delete", key, variant="filled", color="red.9")
    return dialog("delete", "Delete the project?", text, row(confirm))
