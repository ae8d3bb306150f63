import pytest
from hypothesis import given
from hypothesis import strategies as st

from fontmill.sources import urls


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("HTTP://Bücher.test:80/a/../é b.pdf#x", "http://xn--bcher-kva.test/%C3%A9%20b.pdf"),
        ("https://me:p%40ss@h.test/a?id=1&key=a.pdf&st=NY", "https://h.test/a?id=1&key=a.pdf&st=NY"),
        ("https://h.test/a?X-Amz-Signature=1&X-Amz-Security-Token=2&versionId=3", "https://h.test/a?versionId=3"),
        ("https://h.test/a?AWSAccessKeyId=1&Expires=2&Signature=3&x-amz-security-token=4", "https://h.test/a"),
        ("https://h.test/a?sv=1&se=2&sp=r&skoid=3&sig=4", "https://h.test/a"),
        ("https://h.test/a?Policy=1&Key-Pair-Id=2&Signature=3", "https://h.test/a"),
        ("https://h.test/a.pdf;jsessionid=1?access_token=2&api_key=3", "https://h.test/a.pdf"),
        ("me:pass@h.test/a?sig=1", "h.test/a"),
        ("https://me:pa/ss@h.test/a", "https://h.test/a"),
        ("https://me:pa?ss@h.test/a", "https://h.test/a"),
    ],
)
def test_the_form_that_is_shown(text, shown):
    assert urls.shown(text) == shown


@pytest.mark.parametrize("field", ["token=", "key=", "next=https%3A%2F%2Fb.test%2Fa%3FX-Amz-Signature%3D"])
def test_files_that_differ_only_in_a_secret_stay_apart(field):
    first, second = (urls.shown(f"https://h.test/get?{field}SECRET{n}") for n in (1, 2))
    assert first != second and "SECRET" not in first


@given(st.text("a1:/@?#%&=[]. é\n\udc80") | st.text(), st.sampled_from(["", "http://", "http://h.test/"]))
def test_any_text_can_be_shown_and_a_public_url_is_a_fixed_point(rest, start):
    shown = urls.shown(start + rest)
    shown.encode()
    if urls.parse(start + rest):
        assert urls.shown(shown) == shown
        assert shown.isascii() and shown.split() == [shown]
