"""One id for a face, however its name is spelled.

An id is `Family-WeightSlope`, with the width in the family and `Regular` left out: `Arial`,
`ArialNarrow-BoldItalic`. It follows from the name alone, and the id of an id is itself.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from fontmill.fonts.names_tex import describe_tex
from fontmill.fonts.names_words import (
    DEGREES,
    SLOPES,
    STYLE_SYNONYMS,
    UNMISTAKABLE_SYNONYMS,
    WEIGHTS,
    WIDTHS,
    split_words,
)

LONGEST_NAME = 255
LOCAL_NAMES = {
    "宋体": "SimSun",
    "新宋体": "NSimSun",
    "黑体": "SimHei",
    "楷体": "KaiTi",
    "仿宋": "FangSong",
    "微软雅黑": "MicrosoftYaHei",
    "等线": "DengXian",
    "新細明體": "PMingLiU",
    "細明體": "MingLiU",
    "MS明朝": "MSMincho",
    "MSP明朝": "MSPMincho",
    "MSゴシック": "MSGothic",
    "MSPゴシック": "MSPGothic",
    "メイリオ": "Meiryo",
    "맑은고딕": "MalgunGothic",
    "바탕": "Batang",
    "굴림": "Gulim",
    "돋움": "Dotum",
}
"""Families that Windows names in the user's language."""

SUBSET_TAG = re.compile(r"^(?:[A-Z]{6}\+)+")
_DECORATION = re.compile(
    r"""(?: [-_,\ ](?: Identity(?:-[HV])? | OneByteIdentity[HV] | (?:WinAnsi|MacRoman)(?:Encoding)?
                    | (?:WinCharSet|Uni(?:GB|CNS|JIS|KS)|GBK?|GBpc|ETen|KSC|B5pc|90ms|90pv|83pv)[-\w]*-[HV] )
          | [-_\ ](?:CE|CYR|Cyr|TUR|Tur|Baltic)   # Windows' names for one font under other code pages
          | ~[0-9a-f]+ | \+\d+                    # a writer's counter for several copies of a font
          | -8r                                   # TeX's encoding of a PostScript font
          | -Extend_(?:9[5-9]\d|10[0-4]\d|1050)   # pdfTeX stretches a font a little to justify a line
          | \ ?\((?:TrueType|OpenType|TT|Body|Headings)\) | \.(?i:[ot]tf|pfb)
        )+$""",
    re.VERBOSE,
)
_COPY_NUMBER = re.compile(r"(MT|[-,]\w*(?:Bold|Italic|Regular))(?:[-_]?\d|[-_]\d{4,})$")
_TRANSFORM = re.compile(r"-?(Slant|Extend)_?(-|Back)?(\d+)$")
_MEANINGLESS = re.compile(
    r"""(?: \* .* | [\W\d_]* | [a-z] | f[a-z] | (?:[frt]|tt|c(?=\d_))[-_]?\d+(?:[-_]\d+)*
          | (?:cid|cairo|embedded|t3|type[13]|pdf|sub|my)?[-_+\ ]?fo?nt(?:[-_+\ ]*f?\d[-_\da-f]*)?
          | _*wrd_embed_sub.* | tte?[\da-f]+[ot]\d\d | mstt31[\da-f]+ | z@.* | .*\.tmp
          | adv(?:tt|ot|ps?)(?=[a-f]*\d)[\da-f]{4,}.* | (?=[-a-f]*\d)[-\da-f]{8,} | fd\d+
          | (?:unnamed|untitled|unknown|noname|generic|default|none|null|type[13])(?:[-_\ ]?t?\d+)?
          | glyphlessfont | hidden(?:horz|vert)ocr
        ) (?:[-,\ ]?(?:regular|bold|italic))*""",
    re.VERBOSE | re.IGNORECASE,
)
_MONOTYPE_TAG = re.compile(r"^(Arial|Symbol)MT$|^(TimesNewRoman|CourierNew)(?:PS)?(?:MT)?$")
_BURIED_STYLE = re.compile(r"(?<=.)(?:(?:Extra|Ultra|Semi|Demi)?(?:Bold|Light)|Medium|Black|Italic|Regular)(?![a-z])")
"""In a name that goes on after its style, such as MinionPro-BoldSubh."""
_SIZED_CODE = re.compile(r"[A-Za-z]+\d+")
_ITALIC_IS_OBLIQUE = ("Helvetica", "Courier")
_NOT_TEXT = re.compile(
    r"""Symbol | Sym(?![a-z]) | (?:Wing|Web)dings | Ding(?:s|bat) | dingbat | ^Bbding
      | Icon(?!ic) | icons | Awesome | Emoji
      | (?<!Glosa)Math(?![a-z]|Design) | Mathematical | Mathitalic | MathDesign.*Extension | Ornament | Orns | Barcode
      | Pi(?![a-z]) | ^Marlett | ^MTExtra | ^Euclid(?:Extra|Fraktur) | ^Skak | ^Bravura | ^Emmentaler
      | ^(?:CM(?:BR)?|HFBR|DRM)(?:B?SY|MIB?|EX|BS|MB|SYM)\d | ^(?:MS[AB]M|EU[FRSE][MBX]|LASYB?|LINEW?)\d
      | ^(?:LCIRCLEW?|WASYB?|RSFS|STMARY|ESINT|DSROM|BBM|BBOLD|BBDING|LOGO[A-Z]*|XY[A-Z]+)\d
      | ^(?i:(?:r?n?[tp]x|new[tp]x)b?(?:mi|sy|ex)|r?mt(?:mi|sy|ex)|manfnt|KpM(?![a-z]{2})|boondox|NeoEuler)
      | [a-z]M[IR]\d*$""",
    re.VERBOSE,
)


class Face(NamedTuple):
    family: str
    weight: int
    is_italic: bool

    @property
    def departure(self) -> int:
        """From its family's regular face, which has the least. Any upright face is nearer than any italic."""
        return 1000 * self.is_italic + abs(self.weight - 400)


@lru_cache(maxsize=4096)
def font_id(name: str) -> str | None:
    """The id of the face with this name, or None if the name is one that a PDF writer made up."""
    name = re.sub(r"#([2-7][0-9A-Fa-f])", lambda code: chr(int(code[1], 16)), name[:LONGEST_NAME])
    name = SUBSET_TAG.sub("", unicodedata.normalize("NFKC", name).strip().lstrip("/@"))
    name = _COPY_NUMBER.sub(r"\1", _DECORATION.sub("", name))
    if not name.isprintable() or "\ufffd" in name or _MEANINGLESS.fullmatch(name):
        return None
    transform = ""
    if "-" in name and (found := _TRANSFORM.search(name)):
        name, transform = name[: found.start()], f"{found[1]}{'Back' if found[2] else ''}{found[3]}"
    family, weight, slope = _parse(name)
    if _MEANINGLESS.fullmatch(family):
        return None
    if weight == "Regular" and (slope or _parse(family) == (family, "", "")):
        weight = ""  # kept in ArchivoBlack-Regular, which is not Archivo-Black
    return f"{family}-{weight}{slope}{transform}".rstrip("-")


@lru_cache(maxsize=4096)
def describe(font_id: str) -> Face:
    """What an id says of its face."""
    stem, _, style = font_id.partition("-")
    style = "".join(_BURIED_STYLE.findall(stem)) + style
    weight = max(
        (word for word in WEIGHTS if word in style), key=lambda word: (word != "Regular", len(word)), default="Regular"
    )
    is_italic = any(word in style for word in (*SLOPES, "Slant"))
    return Face(*describe_tex(_BURIED_STYLE.sub("", stem), WEIGHTS[weight], is_italic))


@lru_cache(maxsize=4096)
def is_text_face(font_id: str) -> bool:
    """False for a face whose name says that it holds icons, symbols or mathematics."""
    return not _NOT_TEXT.search(font_id)


def _parse(name: str) -> tuple[str, str, str]:
    """Family, weight and slope, each in its one spelling."""
    head, *tail = re.split(r"[-,]", name, maxsplit=1)
    head = LOCAL_NAMES.get(head.replace(" ", ""), head)
    is_code = _SIZED_CODE.fullmatch(head) and (head.islower() or head.isupper())  # cmr10
    words = [head.upper()] if is_code else split_words(head)
    style_start = 1 if words == ["Times", "Roman"] else len(words)
    words += split_words("".join(tail))
    if len(words) > 2 and words[-1] == "MT" and words[-2] in (*WEIGHTS, *SLOPES):
        words.pop()

    found = {"weight": "", "slope": "", "width": ""}
    while len(words) > 1:
        word = words[-1]
        if (len(words) > style_start and words[-2] != "New") or word in UNMISTAKABLE_SYNONYMS:
            word = STYLE_SYNONYMS.get(word, word)
        kind = "weight" if word in WEIGHTS else "slope" if word in SLOPES else "width"
        if found[kind] or (kind == "width" and word not in WIDTHS):
            break
        words.pop()
        if len(words) > 1 and words[-1] in DEGREES and (word in WIDTHS or words[-1] + word in WEIGHTS):
            word = words.pop() + word
        found[kind] = word

    family = _MONOTYPE_TAG.sub(r"\1\2", "".join(words)) + found["width"]
    if family in _ITALIC_IS_OBLIQUE and found["slope"] == "Italic":
        found["slope"] = "Oblique"
    return family, found["weight"], found["slope"]
