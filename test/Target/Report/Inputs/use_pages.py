"""Use the pages that page.test makes in the current folder.

Usage: use_pages.py CHROMIUM [FLAGS]
"""

import re
import sys

from browser import Browser


def check(found, expected):
    assert found == expected, f"{found!r}, and not {expected!r}"


def leads_to(instruction, source):
    page.point("#assembly .row:not(.setup, .heading)", instruction, click=True)
    check(page.texts("#source .selected .text"), [source])
    assert is_in_view("source", ".selected")


def is_in_view(pane, row):
    return page.get(f"""{{
        const outer = document.getElementById({pane!r}).getBoundingClientRect();
        const inner = document.querySelector('#{pane} {row}').getBoundingClientRect();
        inner.top >= outer.top && inner.bottom <= outer.bottom }}""")  # noqa


def get_current():
    return int(page.texts("#assembly .current .number")[0])


def tab_to(element):
    for _ in range(40):
        page.press("Tab")
        if page.get(f"document.activeElement.matches({element!r})"):
            return
    raise AssertionError(f"Tab does not reach {element}")


def test_links():
    page.open("links.html")
    leads_to("rsq", "x = inversesqrt(x); // </script>")
    leads_to("exp2", "return exp2(x);")
    leads_to("log2", "x = log2(x);")
    leads_to("sin", "x = sin(x);")
    check(page.texts("#source .selected .number"), ["100"])
    assert "// café" in page.texts("#source .text")
    for name, instruction in (("a750", "atomic"), ("g52", "ATOM")):
        page.open(f"{name}/pipe.comp.html")
        leads_to(instruction, "atomicAdd(total, k * k);")
        # Two workgroups, of one wave each, run the loop five times.
        check(page.texts("#assembly .current .executed"), ["10×"])


def test_selection():
    page.open("loop.html")
    hot = ["colour += texture(image, uv * exp2(scale) * i);"]
    check(page.texts("#source .selected .text"), hot)
    assert re.fullmatch(r"\d+%", page.texts("#source .selected .cost")[0])
    assert any(text.endswith("%") for text in page.texts("#graph text"))

    page.point("#source .row", "for (", click=True)
    page.point("#source .row", "colour +=")
    check(page.texts("#source .hovered .text"), hot)
    assert page.texts("#source .selected .text")[0].startswith("for (")
    # Its main code is in the loop, and not where the counter starts.
    assert get_current() > int(page.texts("#assembly .selected .number")[0])

    page.point("#source .row", "colour +=", click=True)
    assert page.texts("#assembly .selected.setup")
    check(page.texts("#assembly .current.setup"), [])
    assert is_in_view("assembly", ".current") and page.texts("#nir .selected")
    numbers = list(map(int, page.texts("#assembly .selected .number")))
    assert f": {len(numbers)} instructions" in page.texts("#status")[0]
    seen = []
    for _ in numbers:
        seen.append(get_current())
        page.press("n")
    check(sorted(seen), numbers)
    page.point("#previous", click=True)
    check(get_current(), seen[-1])


def test_keyboard():
    page.open("loop.html")
    page.press("Escape")
    check(page.texts(".selected"), [])
    tab_to("#findings .entry")
    page.press("Enter")
    assert page.texts("#source .selected .text")[0].startswith("colour +=")
    tab_to("#source")
    page.press("ArrowUp")
    assert page.texts("#source .selected .text")[0].startswith("for (")
    tab_to("#assembly")
    page.press("End")
    check(page.texts("#assembly .current .text"), ["end"])
    page.press("k")
    peak = re.search(r"before instruction (\d+)", page.texts("#summary")[0])
    check(get_current(), int(peak[1]))
    assert page.texts("#peak")[0].endswith(f"instruction {peak[1]}")
    tab_to("#pressure")
    page.press("ArrowLeft")
    assert page.texts("#reading")[0].endswith(f" {int(peak[1]) - 1}")
    tab_to("#graph")
    page.press("Home")
    check(get_current(), 0)


def test_layout():
    for width, columns in ((1400, 3), (640, 1)):
        page.open("loop.html", width, 700)
        check(page.get("new Set(['source', 'assembly', 'nir'].map(id => "
                       "document.getElementById(id).offsetLeft)).size"),
              columns)
        assert page.get("""[document.documentElement, ...document
            .querySelectorAll('#summary, #findings, #remarks')].every(
                each => each.scrollWidth <= each.clientWidth)""")
        assert page.get("{const summary = document.getElementById('summary');"
                        "summary.scrollHeight <= summary.clientHeight}")
    page.open("bare.html")
    assert "glslangValidator -g" in page.texts("#findings")[0]


with Browser(sys.argv[1:]) as page:
    for test in (test_links, test_selection, test_keyboard, test_layout):
        test()
