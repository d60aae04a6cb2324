"""Discord's size limits, written down apart from the code that must keep to them."""


def length(text):
    return len(text.encode("utf-16-le")) // 2


def check_request(request):
    body = request.json if isinstance(request.json, dict) else {}
    if request.path.endswith("/callback"):
        check = {8: check_suggestions, 9: check_form}.get(body["type"], check_message)
        check(body.get("data") or {})
    else:
        check_message(body)


def check_message(message):
    assert length(message.get("content") or "") <= 2000
    assert len(message.get("nonce", "")) <= 25
    assert len(message.get("attachments") or ()) <= 10
    top = message.get("components") or ()
    nodes = list(nested(top))
    is_layout = message.get("flags", 0) & 1 << 15
    if message.get("content") or is_layout:
        assert message["allowed_mentions"]["parse"] == [], "it could ping anyone"
    if is_layout:
        assert not message.get("content")
        assert len(nodes) <= 40
        assert sum(length(node.get("content", "")) for node in nodes) <= 4000
        assert all(node["content"].strip() for node in nodes if node["type"] == 10)
    else:
        assert len(top) <= 5
    for row in (node["components"] for node in nodes if node["type"] == 1):
        assert 1 <= len(row) <= (5 if all(control["type"] == 2 for control in row) else 1)
    check_controls(nodes)


def nested(nodes):
    for node in filter(None, nodes):
        yield node
        yield from nested([*node.get("components", ()), node.get("accessory")])


def check_form(form):
    assert 1 <= length(form["title"]) <= 45
    assert 1 <= length(form["custom_id"]) <= 100
    assert 1 <= len(form["components"]) <= 5
    for row in form["components"]:
        assert length(row.get("label", "")) <= 45
        assert length(row.get("description", "")) <= 100
        assert length(row.get("content", "")) <= 4000
    check_controls([row["component"] for row in form["components"] if "component" in row])


def check_controls(controls):
    ids = [control["custom_id"] for control in controls if "custom_id" in control]
    assert len(set(ids)) == len(ids), "two controls share an id"
    assert all(1 <= length(custom_id) <= 100 for custom_id in ids)
    for control in controls:
        assert length(control.get("label") or "") <= 80
        assert length(control.get("placeholder", "")) <= (100 if control["type"] == 4 else 150)
        assert len(control.get("value", "")) <= control.get("max_length", 4000) <= 4000
        if "options" in control:
            options = control["options"]
            assert 1 <= len(options) <= 25
            assert len({option["value"] for option in options}) == len(options)
            assert control["min_values"] <= control["max_values"] <= len(options)
            assert sum(option["default"] for option in options) <= control["max_values"]
            for option in options:
                assert 1 <= length(option["label"]) <= 100
                assert 1 <= length(option["value"]) <= 100
                assert length(option.get("description", "")) <= 100


def check_suggestions(answer):
    choices = answer["choices"]
    assert len(choices) <= 25
    for choice in choices:
        assert 1 <= length(choice["name"]) <= 100
        assert length(str(choice["value"])) <= 100
