import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogs.kit.text import safe
from ops.playground.markdown import html_of


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("> quoted\nnext", "<blockquote><p>quoted\n</p></blockquote><p>next</p>"),
        ("2. item\nnext", '<p class="item" data-bullet="2.">item</p><p>next</p>'),
        ("a\n## Title\n-# small", "<p>a\n</p><h2>Title</h2><small>small</small>"),
        ("-# a\n\n-# b", "<small>a</small><p>\n</p><small>b</small>"),
        ("> a\n\n# b", "<blockquote><p>a\n</p></blockquote><p>\n</p><h1>b</h1>"),
        ("***a*** __b__ ~~c~~", "<p><strong><em>a</em></strong> <u>b</u> <s>c</s></p>"),
        ("2 * 3 * 4, snake_case_name", "<p>2 * 3 * 4, snake_case_name</p>"),
        ("`**<b>**`", "<p><code>**&lt;b&gt;**</code></p>"),
        ("a ```\n# <b>\n```", "<p>a </p><pre># &lt;b&gt;\n</pre>"),
        ("<t:5:R>", '<p><time data-at="5" data-style="R"></time></p>'),
        ("<@1>", '<p><span class="mention" data-user="1">@&lt;Ann&gt;</span></p>'),
        ("[a](javascript:b)", "<p>[a](javascript:b)</p>"),
    ],
)
def test_markdown_reads_as_in_discord(text, html):
    assert html_of(text, {1: "<Ann>"}) == html


@given(st.text('ab1 *_~|`\\<>@#-[]().:&"', min_size=1).map(str.strip).filter(bool))
def test_what_the_bot_escapes_shows_as_it_was_typed(text):
    inside = re.fullmatch(r"<p>([^<]*)</p>", html_of(safe(text), {}))
    assert unescape(inside[1]).replace("\u200b", "") == text
