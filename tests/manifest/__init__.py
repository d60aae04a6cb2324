"""A sample of every form of everything that is stored or put in a button.

A line has four columns: what it is, the version that wrote it, the sample, and the defaults and
orders of fields that the sample relies on. A release's file never changes.
"""

from pathlib import Path

from msgspec import NODEFAULT, ValidationError

from cogs.kit.ui.routes import UnknownButton
from engine.codec import decode, encode
from tests.manifest.shapes import LEFT_OUT, Broken, forms_in, sample

HERE = Path(__file__).parent
UNRELEASED = HERE / "unreleased.tsv"

# A button may stop being known: it then shows its game's present screen, which
# tests/test_compatibility.py plays. One that is still known must mean what it meant.
IN_BUTTONS = "route ", "move "
NO_LONGER_KNOWN = UnknownButton, ValidationError


def lines_of(*files):
    return [line for file in files for line in file.read_text("utf-8").splitlines()]


def released():
    return lines_of(*sorted(HERE.glob("[0-9]*.tsv")))


def release(version):
    with (HERE / f"{version}.tsv").open("ab") as file:
        file.write(UNRELEASED.read_bytes())
    UNRELEASED.write_bytes(b"")


def check(lines, stored):
    """Why each broken line is broken, and the forms that the others show."""
    broken, shown = {}, {name: set() for name in stored}
    for line in lines:
        try:
            shown[line.partition("\t")[0]].update(_read(line, stored))
        except Exception as error:  # an upgrade can raise anything
            gone = line.partition("\t")[0] not in stored
            if line.startswith(IN_BUTTONS) and (gone or isinstance(error, NO_LONGER_KNOWN)):
                continue
            broken[line] = "it is gone" if gone else f"{type(error).__name__}: {error}"
    return broken, shown


def _read(line, stored):
    name, version, data, relied_on = line.split("\t")
    thing = stored[name]
    data = thing.upgrade(data.encode(), int(version))
    thing.decode(data)
    forms = dict(forms_in(decode(data), thing.shapes))
    for form, then in decode(relied_on).items():
        now = forms.get(form, NODEFAULT)
        if now is NODEFAULT:
            continue
        if not form.endswith(LEFT_OUT):
            if any(one in now and now.index(one) != place for place, one in enumerate(then)):
                raise Broken(f"{form} had the order {then}, and now has {now}")
        elif now != then and (now or then):
            raise Broken(f"{form} meant {then!r}, and now means {now!r}")
    return forms


def lines_for_new(stored, shown):
    for name, thing in stored.items():
        wanted = set().union(*(shape.forms for shape in thing.shapes)) - shown[name]
        while wanted:
            json = sample(thing.shapes, wanted)
            forms = {form: it for form, it in forms_in(json, thing.shapes) if form in wanted}
            assert forms, f"No sample of {name} shows {wanted}"
            wanted -= forms.keys()
            relied_on = {form: it for form, it in forms.items() if it is not NODEFAULT}
            yield f"{name}\t{thing.version}\t{encode(json).decode()}\t{encode(relied_on).decode()}"


def explain(broken):
    reasons = {f"{line.split(chr(9))[0]}: {why}": line for line, why in broken.items()}
    found = [f"{why}\n    {line.split(chr(9))[2][:160]}" for why, line in reasons.items()]
    advice = (
        "What a release stored must still be read. Give a renamed class its old name as "
        '`tag="Old"`, or a field as `field(name="old")`, or write an upgrade: see engine/game.py.'
    )
    return "\n".join([*found[:30], advice])
