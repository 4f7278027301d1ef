from pathlib import Path

SALMON = Path(__file__).parents[1] / "fixtures" / "reported" / "salmon-transcripts" / "sal"


def empty_project(visit):
    user = visit()
    user.press("New project")
    user.is_at("/data$")
    user.settle()
    return user


def test_a_dropped_folder_becomes_one_set(visit):
    user = empty_project(visit)
    box = user.page.locator("[data-upload]").bounding_box()
    session = user.page.context.new_cdp_session(user.page)
    data = {"items": [], "files": [str(SALMON)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": box["x"] + 20, "y": box["y"] + 20, "data": data}
        session.send("Input.dispatchDragEvent", event)
    user.sees("sal (16 samples)")


def test_a_chosen_folder_becomes_one_set(visit):
    user = empty_project(visit)
    user.page.locator("[data-upload]").evaluate("zone => zone.dataset.folder = ''")
    user.upload(SALMON)
    user.sees("sal (16 samples)")
